package jrun.model.request;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import jrun.model.hosts.Slot;
import jrun.protocol.Binding;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import org.jspecify.annotations.Nullable;

/**
 * A job with its ranks placed.
 *
 * @param hostSource where the hosts came from, in words: "hostfile hosts", "the Slurm allocation"
 * @param slots every slot that the job was offered, in order; spawned ranks are placed on them
 * @param ranks indexed by rank
 * @param universeSize the answer to MPI_UNIVERSE_SIZE
 * @param nodeEnvironmentWins a variable set by a node's login keeps its value there
 * @param preload the files to send to each node besides the programs, as typed; null to send nothing
 */
public record JobRequest(
        String hostSource,
        List<Slot> slots,
        List<Program> programs,
        List<Rank> ranks,
        int universeSize,
        boolean nodeEnvironmentWins,
        @Nullable List<String> preload,
        Binding binding,
        PmiChoice pmi,
        Streams streams,
        Ending ending,
        Debugging debugging) {

    /** A rank's slot, and its index in {@link #programs}. */
    public record Rank(Slot slot, int program) {}

    /**
     * One segment of the command line.
     *
     * @param directory absolute
     * @param inherited the names of the caller's variables to pass on, or {@link #EVERY_VARIABLE}, or null for all that
     *     do not belong to one host or login
     * @param variables set explicitly, so they win over everything inherited
     */
    public record Program(
            List<String> command,
            String directory,
            @Nullable List<String> inherited,
            Map<String, String> variables) {
        public static final List<String> EVERY_VARIABLE = List.of("*");
    }

    /**
     * Where the ranks' input comes from and their output goes.
     *
     * @param stdin the rank that reads stdin, {@link #ALL} or {@link #NONE}
     * @param outputDirectory absolute; null for jrun's own stdout and stderr
     */
    public record Streams(int stdin, Label label, @Nullable String outputDirectory, boolean fold, StdoutKind stdout) {
        public static final int ALL = -1;
        public static final int NONE = -2;
    }

    public enum Label {
        NONE,
        /** {@code [0] } */
        RANK,
        /** {@code [1,0]<stdout>: } */
        TAG
    }

    /** When and how the job is ended. */
    public record Ending(
            @Nullable Duration initTimeout,
            @Nullable Duration timeout,
            Duration grace,
            boolean keepGoing,
            boolean leaveChildren) {}

    /**
     * Aids to finding out what a job does.
     *
     * @param traceFile absolute
     * @param gdb run every rank under gdb, for a backtrace when it crashes
     * @param interactiveRank the rank that gets gdb on this terminal, or -1
     */
    public record Debugging(
            boolean timing, @Nullable String traceFile, boolean gdb, int interactiveRank, boolean xterm) {}
}
