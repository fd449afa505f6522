package jrun.agent.job;

import java.util.Map;
import jrun.agent.spawn.CommandScan;
import jrun.linux.Fd;
import jrun.protocol.StdoutKind;

/**
 * Makes a rank write out each line as it prints it wherever its library's own launcher would, so that none is left in a
 * buffer at a crash. Plain programs keep their pipe and their buffers, which are faster.
 */
record RankStdout(StdoutKind kind, CommandScan command) {
    /** Gives the two ends, and sets the variables that go with them. */
    Fd.Pair open(Map<String, String> environment) {
        boolean wantsTerminal = kind == StdoutKind.TERMINAL || (kind == StdoutKind.AUTO && command.runsOpenMpi());
        Fd.Pair terminal = wantsTerminal ? Fd.terminal() : null;
        if (terminal != null) {
            return terminal;
        }
        if (kind != StdoutKind.PIPE) {
            // These make MPI_Init of Open MPI 4 and 5 turn C's buffer off, as the MPICH family's does unasked.
            environment.putIfAbsent("OMPI_MCA_ess_base_stream_buffering", "0");
            environment.putIfAbsent("OMPI_MCA_ompi_stream_buffering", "0");
            environment.putIfAbsent("GFORTRAN_UNBUFFERED_PRECONNECTED", "y");
            if (!command.isPythonWithoutMpi()) {
                environment.putIfAbsent("PYTHONUNBUFFERED", "1");
            }
        }
        return Fd.pipe();
    }
}
