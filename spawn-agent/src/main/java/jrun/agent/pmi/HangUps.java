package jrun.agent.pmi;

import java.util.HashMap;
import java.util.Map;

/**
 * When ranks closed their PMI connections. A dying rank closes all its sockets together, and its peers may die of that
 * and be reaped before it is. So this is the time by which to tell who failed first.
 */
final class HangUps {
    /** An adapter's driver can take seconds to release a large rank's memory. */
    private static final long LONGEST_EXIT_NANOS = 30_000_000_000L;

    /** A program that never used PMI may just have closed what it did not know, and run on. */
    private static final long LONGEST_UNUSED_NANOS = 250_000_000;

    private record HangUp(long nanos, boolean inUse) {}

    private final Map<Integer, HangUp> byRank = new HashMap<>();

    void add(int rank, boolean inUse) {
        byRank.put(rank, new HangUp(System.nanoTime(), inUse));
    }

    void forget(int rank) {
        byRank.remove(rank);
    }

    long nanosSince(int rank) {
        HangUp hangUp = byRank.get(rank);
        long nanos = hangUp == null ? 0 : System.nanoTime() - hangUp.nanos;
        return hangUp != null && nanos < (hangUp.inUse ? LONGEST_EXIT_NANOS : LONGEST_UNUSED_NANOS) ? nanos : 0;
    }
}
