package jrun.agent.job;

import java.util.ArrayList;
import java.util.List;
import jrun.agent.Refusal;
import jrun.agent.pmi.ResolvedProgram;
import jrun.linux.FileAccess;
import jrun.protocol.JobSpec.Wrapper;

/** Puts a rank's program under gdb or in an xterm. */
final class Wrappers {
    /** gdb stays silent unless the rank crashes, and exits as the rank did. */
    private static final List<String> BACKTRACE = List.of(
            "handle all nostop noprint pass",
            "handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT stop print pass",
            "run",
            "eval \"%s\", $_isvoid($_exitcode) && $_isvoid($_exitsignal) ? \"pipe backtrace | cat >&2\" : \"echo\"",
            "quit !$_isvoid($_exitcode) ? $_exitcode"
                    + " : 128 + (!$_isvoid($_exitsignal) ? $_exitsignal : $_siginfo.si_signo)");

    /** xterm always exits with 0, so the rank's status comes back on a descriptor. */
    private static final String XTERM = "x=$1; shift;"
            + " s=$(\"$x\" -T \"rank $JRUN_RANK\" -e /bin/sh -c '\"$@\" 9>&-; echo $? >&9' sh \"$@\" 9>&1 >&2);"
            + " exit \"${s:-125}\"";

    private Wrappers() {}

    /** The program to start for a rank. Refuses if a tool is missing. */
    static ResolvedProgram wrap(ResolvedProgram program, Wrapper wrapper) {
        if (wrapper == Wrapper.NONE) {
            return program;
        }
        var words = new ArrayList<String>();
        if (wrapper == Wrapper.XTERM || wrapper == Wrapper.XTERM_GDB) {
            words.addAll(List.of("/bin/sh", "-c", XTERM, "sh", tool("xterm", program)));
            if (program.environment().getOrDefault("DISPLAY", "").isEmpty()) {
                throw new Refusal(
                        Refusal.CANNOT_LAUNCH,
                        "-xterm needs DISPLAY, which is not set there\nForward X with --ssh-option ForwardX11=yes,"
                                + " pass DISPLAY=HOST:0, or use -debug or --debug-rank, which need no X server.");
            }
        }
        if (wrapper != Wrapper.XTERM) {
            words.addAll(List.of(tool("gdb", program), "-q"));
            if (wrapper == Wrapper.GDB_BACKTRACE) {
                words.addAll(List.of("-nx", "-batch-silent"));
                BACKTRACE.forEach(command -> words.addAll(List.of("-ex", command)));
            }
            words.add("--args");
        }
        words.add(program.path());
        words.addAll(program.command().subList(1, program.command().size()));
        return new ResolvedProgram(words.getFirst(), words, program.directory(), program.environment());
    }

    private static String tool(String name, ResolvedProgram program) {
        String path = FileAccess.findProgram(name, program.environment(), program.directory());
        if (path == null) {
            throw new Refusal(
                    Refusal.CANNOT_LAUNCH,
                    name + " is not installed, or not in PATH\nInstall it there"
                            + (name.equals("xterm") ? ", or use -debug or --debug-rank, which need no xterm." : "."));
        }
        return path;
    }
}
