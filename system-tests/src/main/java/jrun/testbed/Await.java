package jrun.testbed;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/** Waits for something that gives no notice. */
public final class Await {
    private static final long POLL_NANOS = 10_000_000;

    @FunctionalInterface
    public interface Condition {
        boolean holds() throws IOException;
    }

    private Await() {}

    /** Returns whether the condition came to hold in time. */
    public static boolean within(double seconds, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > seconds * 1e9) {
                return false;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }
}
