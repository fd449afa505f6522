package jrun.diagnostics.report;

import java.util.List;
import java.util.Objects;
import jrun.coordinator.streams.StderrTails;
import jrun.diagnostics.format.Format;
import jrun.linux.ExitStatus;
import jrun.linux.Installation;
import jrun.linux.Signals;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.InputSource;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.TimeLimit;
import jrun.protocol.HostRanges;
import jrun.protocol.Phase;

/** The one report of a failed job: the cause, where and when it struck, and what to try. */
public final class FailureReport {
    private static final int LAST_LINES = 5;
    private static final List<String> CRASHES = List.of("SIGSEGV", "SIGBUS", "SIGFPE", "SIGILL", "SIGABRT");

    private FailureReport() {}

    /** Empty if there is nothing to say. */
    public static String of(Failure failure, String hostSource, StderrTails stderrTails) {
        return switch (failure) {
            case Failure.HostsFailed hosts ->
                "cannot launch on " + hosts.failures().size() + " of " + hosts.hostCount()
                        + (hosts.hostCount() == 1 ? " host" : " hosts") + " from " + hostSource + "\n"
                        + HostReport.ofLogins(hosts.failures());
            case Failure.Refused refused ->
                HostReport.ofRefusals(refused.refusals()) + (refused.someStarted() ? "" : "No rank was started.");
            case Failure.HostLost lost ->
                "lost " + lost.host() + (lost.ranks().isEmpty() ? "" : " with " + HostRanges.ranks(lost.ranks())) + ": "
                        + lost.why();
            case Failure.OfRank ofRank ->
                ofRank(
                        ofRank,
                        stderrTails.of(ofRank.rank().world(), ofRank.rank().rank()));
            case Failure.Interrupted interrupted ->
                interrupted.anyStarted() ? "the job was ended by " + Signals.name(interrupted.signal()) : "";
            case Failure.ReaderGone() -> "";
            case Failure.OutOfTime late ->
                (late.limit() == TimeLimit.JOB
                                ? "the job has reached its time limit (--timeout "
                                : "start-up has reached its time limit (--init-timeout ")
                        + Format.seconds(late.time()) + ")\n" + late.report();
            case Failure.PmiBroken broken -> "the job " + broken.reason();
            case Failure.InputUnreadable input ->
                "cannot read " + (input.source() == InputSource.STDIN ? "stdin" : "the files to preload") + ": "
                        + input.error();
            case Failure.OutputUnwritable output -> "cannot write the job's output: " + output.error();
            case Failure.PoolClosed closed ->
                "the job was ended: "
                        + switch (closed.cause()) {
                            case TAKEN_DOWN -> "its pool was taken down";
                            case ALLOCATION_OVER -> "the scheduler's allocation is over";
                            case EXITING -> "jrun is exiting";
                        };
            case Failure.Internal internal -> Installation.describeBug(internal.bug());
        };
    }

    private static String ofRank(Failure.OfRank failure, StderrTails.Words words) {
        RankView rank = failure.rank();
        String who = rank.name() + " on " + rank.host() + " (pid " + rank.pid() + ") ";
        List<String> lines = words.text().lines().toList();
        String quoted = words.inSight()
                ? ""
                : "Its last lines on stderr:\n"
                        + String.join("\n", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()))
                                .indent(2);
        return switch (failure) {
            case Failure.Exited exited -> {
                String loader = lines.stream()
                        .filter(FailureReport::isLoaderError)
                        .findFirst()
                        .orElse(null);
                yield loader == null
                        ? who + how(exited.exit()) + " " + when(rank) + "\n" + quoted + advice(exited)
                        : who + how(exited.exit()) + ": a shared library could not be loaded\n" + loader.indent(2)
                                + "Install it on " + rank.host() + ", or add its folder to LD_LIBRARY_PATH.";
            }
            case Failure.Aborted aborted ->
                who + "called MPI_Abort with code " + aborted.code() + " " + when(rank) + "\n"
                        + (isInformative(aborted.message()) ? aborted.message().indent(2) : "") + quoted;
            case Failure.MissedBarrier deserted ->
                who + how(Objects.requireNonNull(rank.exit())) + " " + when(rank) + ", but "
                        + deserted.waiter().name() + " on "
                        + deserted.waiter().host() + " waits for it in PMI barrier "
                        + deserted.waiter().barrier() + "\n"
                        + quoted + "Every rank of an MPI job has to call MPI_Init and MPI_Finalize"
                        + (rank.phase() == Phase.STARTED
                                ? ", with the PMI_* and PMIX_* variables that jrun gives it."
                                : ".");
            case Failure.PmiFailed pmi -> who + pmi.reason() + "\n" + quoted;
        };
    }

    private static boolean isInformative(String abortMessage) {
        return !abortMessage.isBlank() && !abortMessage.equals("abort") && !abortMessage.contains("MPI_Abort");
    }

    private static boolean isLoaderError(String line) {
        return line.contains("error while loading shared libraries")
                || line.contains("symbol lookup error")
                || line.contains("not found (required by");
    }

    private static String how(ExitStatus exit) {
        if (exit.signal() != 0) {
            return "was killed by " + Signals.name(exit.signal());
        }
        // A wrapper script or gdb turns its program's death by a signal into this status.
        boolean likeSignal = exit.code() > 128 && exit.code() < 160;
        return "exited with status " + exit.code()
                + (likeSignal ? " (128 + " + Signals.name(exit.code() - 128) + ")" : "");
    }

    private static String when(RankView rank) {
        return switch (rank.phase()) {
            case PLACED, CHECKED_IN, STARTED, ENDED -> "before any contact with PMI";
            // On one host, a library may get through MPI_Init with no barrier.
            case CONTACTED -> "after contacting PMI";
            case IN_BARRIER -> "in PMI barrier " + rank.barrier();
            case PAST_BARRIER -> "after PMI barrier " + rank.barrier();
            case FINALIZED -> "after MPI_Finalize";
        };
    }

    private static String advice(Failure.Exited exited) {
        int signal = exited.exit().signal();
        if (exited.outOfMemory()) {
            return "The kernel's out-of-memory killer has struck on that host. Run fewer ranks there, or ask for more memory.";
        } else if (signal == Signals.KILL) {
            return "jrun did not send it. Look for a memory limit, or an administrator's or scheduler's kill.";
        }
        return CRASHES.contains(Signals.name(signal)) ? "Run again with -debug for a backtrace." : "";
    }
}
