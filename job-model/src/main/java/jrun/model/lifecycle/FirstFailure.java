package jrun.model.lifecycle;

import org.jspecify.annotations.Nullable;

/**
 * Keeps the failure that came first. When a rank dies, its peers often fail within a millisecond, and their news can
 * overtake its own. So ranks' failures compete by when they happened, not by when they were heard of.
 */
final class FirstFailure {
    /** MPI's error handlers abort with codes of their own when a peer is gone, at times before its exit is seen. */
    private static final long REACTION_NANOS = 250_000_000;

    /** A lost host takes its ranks with it, and the survivors can notice that before jrun does. */
    private static final long LOSS_NANOS = 1_000_000_000;

    private @Nullable Failure failure;
    private long nanos;

    @Nullable
    Failure failure() {
        return failure;
    }

    void consider(Failure candidate, long happenedNanos) {
        long weighed = happenedNanos;
        if (candidate instanceof Failure.Aborted abort && (abort.code() < -1 || abort.code() > 255)) {
            weighed += REACTION_NANOS;
        } else if (candidate instanceof Failure.HostLost) {
            weighed -= LOSS_NANOS;
        }
        boolean competes = failure instanceof Failure.OfRank
                && (candidate instanceof Failure.OfRank || candidate instanceof Failure.HostLost)
                && !isSameRank(candidate);
        if (failure == null || (competes && weighed - nanos < 0)) {
            failure = candidate;
            nanos = weighed;
        }
    }

    /** A rank that aborts goes on to exit, which says nothing new. */
    private boolean isSameRank(Failure candidate) {
        return failure instanceof Failure.OfRank held
                && candidate instanceof Failure.OfRank other
                && held.rank().rank() == other.rank().rank()
                && held.rank().world() == other.rank().world();
    }
}
