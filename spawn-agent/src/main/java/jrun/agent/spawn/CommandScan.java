package jrun.agent.spawn;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.linux.ElfFile;
import jrun.linux.FileAccess;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/**
 * Reads a rank's command for the MPI program that it will run: the program itself, or one behind a wrapper such as
 * numactl, or one in a script. Shell text is only skimmed, so a program can be missed, and nothing may depend on
 * finding it.
 */
public final class CommandScan {
    private static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "ksh", "zsh", "csh", "tcsh");

    /** Programs and shell keywords that run one of their arguments. */
    private static final Set<String> WRAPPERS = Set.of(
            "env",
            "nice",
            "ionice",
            "chrt",
            "taskset",
            "numactl",
            "hwloc-bind",
            "likwid-pin",
            "time",
            "timeout",
            "stdbuf",
            "nohup",
            "setsid",
            "setarch",
            "prlimit",
            "sudo",
            "valgrind",
            "strace",
            "ltrace",
            "perf",
            "nsys",
            "ncu",
            "rocprof",
            "apptainer",
            "singularity",
            "exec",
            "eval",
            "command",
            "source",
            ".",
            "if",
            "then",
            "elif",
            "else",
            "while",
            "until",
            "do",
            "!",
            "{");

    /** A Python program that imports nothing else cannot reach MPI. */
    private static final Set<String> PLAIN_MODULES = Set.of(
            "sys",
            "os",
            "io",
            "re",
            "time",
            "math",
            "json",
            "csv",
            "random",
            "string",
            "struct",
            "socket",
            "hashlib",
            "datetime",
            "argparse",
            "pathlib",
            "itertools",
            "functools",
            "collections");

    private static final int MOST_FILES = 64;
    private static final int MOST_WORDS = 64;
    private static final int LONGEST_TEXT = 64 << 10;
    private static final int DEEPEST = 4;

    private final ResolvedProgram rank;
    private final Map<String, String> assigned = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private @Nullable String mpiProgram;
    private boolean openMpi;
    private boolean wrapped;
    private boolean plainPython;

    public CommandScan(ResolvedProgram rank) {
        this.rank = rank;
        scanProgram(
                rank.path(), rank.command().subList(1, Math.min(rank.command().size(), MOST_WORDS)), 0);
    }

    public boolean runsOpenMpi() {
        return openMpi;
    }

    /** The name of an MPI program that something else starts, and may hide jrun's variables from. */
    @Nullable
    public String wrappedMpiProgram() {
        return wrapped ? mpiProgram : null;
    }

    public boolean isPythonWithoutMpi() {
        return plainPython;
    }

    private void scanProgram(String path, List<String> arguments, int depth) {
        String name = JobSpec.File.nameOf(path);
        if (name.startsWith("python")) {
            int code = arguments.indexOf("-c") + 1;
            if (code > 0 && code < arguments.size()) {
                scanPython(name, arguments.get(code), depth);
            } else if (!arguments.isEmpty() && !arguments.getFirst().startsWith("-")) {
                String script = FileAccess.resolve(rank.directory(), arguments.getFirst());
                scanPython(arguments.getFirst(), textOf(script), depth);
            }
        } else if (SHELLS.contains(name) || WRAPPERS.contains(name)) {
            scanArguments(arguments, depth + 1);
        } else if (seen.add(path) && new File(path).isFile()) {
            List<String> libraries = ElfFile.neededLibraries(path);
            if (libraries == null) {
                scanScript(path, arguments, depth);
            } else {
                libraries.forEach(library -> noteLibrary(library, name, depth));
            }
        }
    }

    private void noteLibrary(String library, String program, int depth) {
        if (library.startsWith("libmpi")) {
            mpiProgram = program;
            wrapped = depth > 0;
            // Open MPI numbers its libraries in tens from 20. The MPICH family has 12 and 0.
            openMpi |= library.endsWith("0") && !library.endsWith(".0");
        }
    }

    private void scanScript(String path, List<String> arguments, int depth) {
        String text = textOf(path);
        if (text.startsWith("#!")
                && text.substring(0, (text + "\n").indexOf('\n')).contains("python")) {
            scanPython(JobSpec.File.nameOf(path), text, depth);
        } else {
            assigned.put("0", path);
            scanShell(text, depth + 1);
        }
        // A script of any language may be a wrapper.
        if (text.contains("$@")
                || text.contains("$*")
                || text.contains("$1")
                || text.contains("${")
                || text.contains("argv")) {
            scanArguments(arguments, depth + 1);
        }
    }

    private void scanPython(String name, String text, int depth) {
        boolean plain = depth == 0 && !text.isEmpty() && text.length() < LONGEST_TEXT && !text.contains("__import__");
        for (List<String> words : statements(text.replace(',', ' '))) {
            int at = words.indexOf("import");
            List<String> modules = at < 0
                    ? List.of()
                    : words.getFirst().equals("from") ? words.subList(1, at) : words.subList(at + 1, words.size());
            for (String module : modules) {
                plain &= PLAIN_MODULES.contains(module.split("\\.", -1)[0]);
                if (module.startsWith("mpi4py")) {
                    mpiProgram = name;
                    wrapped = depth > 0;
                }
            }
        }
        plainPython = plain;
    }

    /** Any of a wrapper's arguments may be the program, or a shell's command. */
    private void scanArguments(List<String> arguments, int depth) {
        for (int i = 0; i < arguments.size() && mpiProgram == null; i++) {
            String word = arguments.get(i);
            List<String> rest = arguments.subList(i + 1, arguments.size());
            if (word.startsWith("-") && word.endsWith("c") && !rest.isEmpty() && word.length() <= 4) {
                scanShell(rest.getFirst(), depth);
            } else if (!word.startsWith("-") && scanCommand(word, rest, depth)) {
                return;
            }
        }
    }

    private void scanShell(String text, int depth) {
        for (List<String> words : statements(text)) {
            int first = words.getFirst().equals("export") ? 1 : 0;
            words.replaceAll(this::expand);
            while (first < words.size() && words.get(first).indexOf('=') > 0) {
                String[] assignment = words.get(first++).split("=", 2);
                assigned.put(assignment[0], assignment[1]);
            }
            if (first < words.size() && mpiProgram == null) {
                scanCommand(words.get(first), words.subList(first + 1, words.size()), depth);
            }
        }
    }

    /** Says whether the word names a program. */
    private boolean scanCommand(String word, List<String> arguments, int depth) {
        if (WRAPPERS.contains(word)) {
            scanArguments(arguments, depth);
            return true;
        } else if (depth > DEEPEST || seen.size() > MOST_FILES || word.isEmpty() || word.contains("=")) {
            return false;
        }
        String path = FileAccess.findProgram(word, rank.environment(), rank.directory());
        if (path == null && word.startsWith("/")) {
            // What is left of "$(dirname "$0")/solver".
            path = FileAccess.findProgram(new File(assigned.getOrDefault("0", "")).getParent() + word, Map.of(), "/");
        } else if (path == null && word.endsWith(".sh")) {
            path = FileAccess.findProgram("./" + word, Map.of(), rank.directory());
        }
        if (path == null) {
            seen.add(word);
        } else {
            scanProgram(path, arguments, depth);
        }
        return path != null;
    }

    private String expand(String word) {
        int dollar = word.indexOf('$');
        if (dollar < 0) {
            return word;
        }
        String rest = word.substring(dollar + 1).replace("{", "");
        int end = 0;
        while (end < rest.length() && (Character.isLetterOrDigit(rest.charAt(end)) || rest.charAt(end) == '_')) {
            end++;
        }
        String name = rest.substring(0, end);
        String value = assigned.getOrDefault(name, rank.environment().getOrDefault(name, ""));
        String expanded =
                word.substring(0, dollar) + value + rest.substring(end).replace("}", "");
        return expanded.substring(0, Math.min(expanded.length(), 4096));
    }

    /** The words of each statement, without quotes and comments. */
    private static List<List<String>> statements(String text) {
        var statements = new ArrayList<List<String>>();
        var words = new ArrayList<String>();
        var word = new StringBuilder();
        boolean inComment = false;
        for (char c : (text.replace("\\\n", " ") + "\n").toCharArray()) {
            inComment = c != '\n' && (inComment || (c == '#' && word.isEmpty()));
            boolean endsStatement = "\n;|&()`".indexOf(c) >= 0;
            if (inComment || c == '"' || c == '\'') {
                continue;
            } else if (!endsStatement && !Character.isWhitespace(c)) {
                word.append(c);
            } else if (!word.isEmpty() && words.size() < MOST_WORDS) {
                words.add(word.toString());
                word.setLength(0);
            }
            if (endsStatement && !words.isEmpty()) {
                statements.add(words);
                words = new ArrayList<>();
                word.setLength(0);
            }
        }
        return statements;
    }

    private static String textOf(String path) {
        if (!new File(path).isFile()) {
            return "";
        }
        try (var in = new FileInputStream(path)) {
            String text = new String(in.readNBytes(LONGEST_TEXT), ISO_8859_1);
            return text.indexOf('\0') < 0 ? text : "";
        } catch (IOException unreadable) {
            return "";
        }
    }
}
