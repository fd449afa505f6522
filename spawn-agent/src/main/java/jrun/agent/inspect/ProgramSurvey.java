package jrun.agent.inspect;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.Programs;
import jrun.agent.spawn.ResolvedProgram;
import jrun.linux.FileAccess;
import jrun.protocol.JobSpec;
import jrun.protocol.ProgramFacts;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Finds a program as a launch would, and looks at it without running it. */
final class ProgramSurvey {
    private static final long LOADER_MILLIS = 10_000;
    private static final int BLOCK = 1 << 16;

    /** Each family's name and a text in its library. Those derived from MPICH also hold its name, so it is last. */
    private static final List<Map.Entry<String, String>> FAMILIES = List.of(
            Map.entry("Open MPI", "ompi_mpi_comm_world"),
            Map.entry("Intel MPI", "Intel(R) MPI Library"),
            Map.entry("MVAPICH2", "MVAPICH2 Version"),
            Map.entry("MVAPICH", "MVAPICH Version"),
            Map.entry("MPICH", "MPICH"));

    private ProgramSurvey() {}

    static Reply.Program take(JobSpec.Program wanted, NodeLogin login) throws IOException {
        boolean hasDirectory = FileAccess.isDirectory(wanted.directory());
        if (!hasDirectory || wanted.command().isEmpty()) {
            return new Reply.Program(hasDirectory, "", null);
        }
        ResolvedProgram program;
        try {
            program = Programs.resolve(wanted, login, false);
        } catch (LaunchException refusal) {
            return new Reply.Program(true, String.valueOf(refusal.getMessage()), null);
        }
        List<String> libraries = libraries(program);
        List<String> missing = libraries == null
                ? null
                : libraries.stream()
                        .filter(line -> line.contains("not found"))
                        .map(line -> line.replace(" => not found", "").replace(program.path() + ": ", ""))
                        .distinct()
                        .toList();
        String family = libraries == null ? "" : family(libraries);
        return new Reply.Program(
                true,
                "",
                new ProgramFacts(program.path().replace("/./", "/"), sha256(program.path()), missing, family));
    }

    /** ldd's lines, under the job's own variables. */
    private static @Nullable List<String> libraries(ResolvedProgram program) {
        Tool ldd = Tool.find("ldd", program.environment());
        if (ldd == null) {
            return null;
        }
        var environment = new HashMap<>(program.environment());
        environment.put("LC_ALL", "C");
        Tool.Output output =
                new Tool(ldd.path(), environment).run(List.of(program.path()), program.directory(), LOADER_MILLIS);
        return output.timedOut()
                ? null
                : output.text().lines().map(String::strip).toList();
    }

    /** By content, because three families call their library libmpi.so.12. */
    private static String family(List<String> libraries) throws IOException {
        Pattern mpi = Pattern.compile("libmpi(?:ch|_cray|_gnu\\w*)?\\.so\\S* => (/.*) \\(0x\\p{XDigit}+\\)");
        for (String line : libraries) {
            Matcher library = mpi.matcher(line);
            if (library.matches()) {
                return familyOf(library.group(1));
            }
        }
        return "";
    }

    private static String familyOf(String library) throws IOException {
        int best = FAMILIES.size();
        try (var in = new FileInputStream(library)) {
            String tail = "";
            for (byte[] block = in.readNBytes(BLOCK); block.length > 0 && best > 0; block = in.readNBytes(BLOCK)) {
                String text = tail + new String(block, StandardCharsets.ISO_8859_1);
                for (int i = 0; i < best; i++) {
                    best = text.contains(FAMILIES.get(i).getValue()) ? i : best;
                }
                tail = text.substring(Math.max(0, text.length() - 32));
            }
        }
        return best < FAMILIES.size() ? FAMILIES.get(best).getKey() : "an unknown MPI";
    }

    private static String sha256(String path) {
        try (var in = new DigestInputStream(new FileInputStream(path), MessageDigest.getInstance("SHA-256"))) {
            in.transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(in.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException unreadable) {
            return "";
        }
    }
}
