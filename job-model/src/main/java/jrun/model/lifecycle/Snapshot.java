package jrun.model.lifecycle;

import java.util.List;

/**
 * A job as it stands. Times are on the coordinator's {@link System#nanoTime} clock.
 *
 * @param command the first program and its arguments
 * @param progressNanos when a rank last changed its phase
 * @param ending it is being ended, or is over
 * @param worlds the job itself, then those that it has spawned and that still run
 */
public record Snapshot(
        String id,
        List<String> command,
        long beganNanos,
        long progressNanos,
        long nowNanos,
        boolean ending,
        List<Ranks> worlds) {

    /** The ranks of one MPI_COMM_WORLD. {@code number} is the number by which their agents know them. */
    public record Ranks(int number, List<RankView> ranks) {}
}
