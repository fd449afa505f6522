package jrun.model.lifecycle;

/**
 * A step of a launch, for {@code --verbose}, {@code --timing} and {@code --trace}.
 *
 * @param nanos on this process's {@link System#nanoTime} clock
 * @param world 0 for the job itself, K for the Kth that it has spawned
 * @param rank -1 for a step of the host's own
 */
public record Milestone(long nanos, Kind kind, String host, int world, int rank, String detail) {
    public enum Kind {
        /** The detail names the step. */
        LOGIN,
        CHECKED_IN,
        PREPARED,
        /** The detail is the new phase, in words. */
        PHASE,
        PMI_COMMAND,
        /** Nothing of the job is left on the host. */
        DONE
    }
}
