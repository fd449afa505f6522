package jrun.agent.spawn;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import jrun.linux.ExitStatus;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.protocol.JobSpec.Wrapper;

/** Puts a rank's program under gdb or in an xterm. */
public final class Wrappers {
    private static final String CRASHES = "SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT";

    /**
     * Prints a backtrace at the first crash, lets the rank have its signal, and prints how it ended. gdb goes on after
     * a command that fails, as those about a crash do when there was none.
     */
    private static final List<String> BACKTRACE = List.of(
            "set disable-randomization off",
            "set print thread-events off",
            "set print inferior-events off",
            "handle all SIGINT nostop noprint pass",
            "handle " + CRASHES + " stop print pass",
            "run",
            "pipe backtrace 200 | sed \"s/^/rank $JRUN_RANK: /\" >&8",
            "set $status = 128 + $_siginfo.si_signo",
            "handle " + CRASHES + " nostop noprint pass",
            "continue",
            "set $status = 128 + $_exitsignal",
            "set $status = 0 + $_exitcode",
            "printf \"jrun-status=%d\\n\", $status");

    /** Keeps gdb's own words back, unless it could not run the rank. The rank's streams wait on 7 and 8. */
    private static final String QUIETLY = "exec 7>&1 8>&2; said=$(\"$@\" 2>&1);"
            + " case $said in *jrun-status=[0-9]*) s=${said##*jrun-status=}; exit \"${s%%[!0-9]*}\";; esac;"
            + " printf '%s\\n' \"$said\" >&2; exit 125";

    /** gdb loads no script, but follows an exec. */
    private static final String EXEC = "exec \"$0\" \"$@\"";

    /** xterm always exits with 0, so the rank's status comes back on a descriptor. */
    private static final String XTERM = "x=$1; shift;"
            + " s=$(\"$x\" -T \"rank $JRUN_RANK\" -e /bin/sh -c '\"$@\" 9>&-; echo $? >&9' sh \"$@\" 9>&1 >&2);"
            + " exit \"${s:-125}\"";

    private Wrappers() {}

    /** The program to start for a rank. Refuses if a tool is missing. */
    public static ResolvedProgram wrap(ResolvedProgram program, Wrapper wrapper) {
        if (wrapper == Wrapper.NONE) {
            return program;
        }
        var words = new ArrayList<String>();
        if (wrapper == Wrapper.XTERM || wrapper == Wrapper.XTERM_GDB) {
            words.addAll(List.of("/bin/sh", "-c", XTERM, "sh", tool("xterm", program)));
            if (program.environment().getOrDefault("DISPLAY", "").isEmpty()) {
                throw new LaunchException(
                        ExitStatus.CANNOT_LAUNCH,
                        "-xterm needs DISPLAY, which is not set there\nForward X with --ssh-option ForwardX11=yes,"
                                + " pass DISPLAY=HOST:0, or use -debug or --debug-rank, which need no X server.");
            }
        }
        var environment = new LinkedHashMap<>(program.environment());
        if (wrapper != Wrapper.XTERM) {
            words.addAll(gdb(program, wrapper == Wrapper.GDB_BACKTRACE));
            // gdb starts the program through this shell, and quotes the arguments for sh.
            environment.put("SHELL", "/bin/sh");
        }
        words.add(program.path());
        words.addAll(program.command().subList(1, program.command().size()));
        return new ResolvedProgram(words.getFirst(), words, program.directory(), environment);
    }

    private static List<String> gdb(ResolvedProgram program, boolean unattended) {
        var words = new ArrayList<String>(unattended ? List.of("/bin/sh", "-c", QUIETLY, "sh") : List.of());
        words.add(tool("gdb", program));
        words.addAll(unattended ? List.of("-nx", "-batch") : List.of("-q", "-return-child-result"));
        var commands = new ArrayList<String>();
        for (String name : List.of("SHELL", "LINES", "COLUMNS")) {
            String value = program.environment().getOrDefault(name, "");
            commands.add(value.isEmpty() ? "unset environment " + name : "set environment " + name + "=" + value);
        }
        commands.addAll(unattended ? BACKTRACE : List.of());
        commands.forEach(command -> words.addAll(List.of("-ex", command)));
        words.add("--args");
        if (unattended || !isBinary(program.path())) {
            words.addAll(List.of("/bin/sh", "-c", EXEC + (unattended ? " >&7 2>&8 7>&- 8>&-" : "")));
        }
        return words;
    }

    private static boolean isBinary(String path) {
        try (var in = new FileInputStream(path)) {
            return OsText.decode(in.readNBytes(4)).equals("\177ELF");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private static String tool(String name, ResolvedProgram program) {
        String path = FileAccess.findProgram(name, program.environment(), program.directory());
        if (path == null || !FileAccess.isProgram(path)) {
            throw new LaunchException(
                    ExitStatus.CANNOT_LAUNCH,
                    name + " is not installed, or not in PATH\nInstall it there"
                            + (name.equals("xterm") ? ", or use -debug or --debug-rank, which need no xterm." : "."));
        }
        return path;
    }
}
