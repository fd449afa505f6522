package jrun.coordinator.streams;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * How long jrun waits for a write once the ranks are gone. A reader may pause for as long as it likes, unless jrun has
 * been asked to end or has reached its time limit, and the grace is over too.
 */
public final class WriteDeadline {
    private static final long LOOK_MILLIS = 100;

    private volatile boolean limited;
    private volatile boolean insisted;
    private volatile long deadline;

    public void endsIn(Duration time) {
        deadline = System.nanoTime() + time.toNanos();
        limited = true;
    }

    /** Not even a write that is getting on is waited for. */
    public void insist() {
        insisted = true;
        endsIn(Duration.ZERO);
    }

    /** False if the time is up, and the work has made no progress for {@code stuck}. */
    public boolean await(CountDownLatch done, LongSupplier progressNanos, Duration stuck) {
        long began = System.nanoTime();
        try {
            while (!done.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                long now = System.nanoTime();
                long quiet = insisted ? now - began : Math.min(now - began, now - progressNanos.getAsLong());
                if (limited && now - deadline >= 0 && quiet > stuck.toNanos()) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }
}
