package jrun.model.lifecycle;

import jrun.linux.ExitStatus;
import jrun.protocol.Phase;
import org.jspecify.annotations.Nullable;

/**
 * A row of the table of rank phases. Error messages, hang reports and {@code jrun status} are all views of that table.
 *
 * @param world 0 for the job itself, K for the Kth that it has spawned
 * @param agent -1 until the host has checked in
 * @param pid 0 until the rank has started
 * @param phase the furthest that it came: that it has ended shows in {@code exit}
 * @param barrier how many job-wide PMI barriers it has entered
 * @param startUp its barrier is taken to be one in MPI_Init
 * @param sinceNanos when it reached the phase, or ended
 */
public record RankView(
        int world,
        int rank,
        String host,
        int agent,
        int pid,
        Phase phase,
        int barrier,
        boolean startUp,
        long sinceNanos,
        @Nullable ExitStatus exit) {

    /** "rank 2", or "rank 2 of spawned job 1". */
    public String name() {
        return "rank " + rank + (world == 0 ? "" : " of spawned job " + world);
    }

    public String phaseInWords() {
        return switch (exit == null ? phase : Phase.ENDED) {
            case PLACED -> "placed";
            case CHECKED_IN -> "agent checked in";
            case STARTED -> "started";
            case CONTACTED -> "contacted PMI";
            case IN_BARRIER -> "in PMI barrier " + barrier;
            case PAST_BARRIER -> "past PMI barrier " + barrier;
            case FINALIZED -> "finalized";
            case ENDED -> "ended";
        };
    }

    RankView onAgent(int number, long now) {
        return new RankView(world, rank, host, number, pid, Phase.CHECKED_IN, 0, false, now, exit);
    }

    RankView started(int process, long now) {
        return new RankView(world, rank, host, agent, process, Phase.STARTED, 0, false, now, exit);
    }

    RankView reached(Phase next, int barriers, boolean inStartUp, long now) {
        return new RankView(world, rank, host, agent, pid, next, barriers, inStartUp, now, exit);
    }

    RankView ended(ExitStatus status, long now) {
        return new RankView(world, rank, host, agent, pid, phase, barrier, startUp, now, status);
    }
}
