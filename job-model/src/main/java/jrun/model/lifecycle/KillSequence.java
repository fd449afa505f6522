package jrun.model.lifecycle;

import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import jrun.linux.Signals;

/**
 * The steps by which a job is brought down: a signal, SIGKILL when the grace is over, and at last giving up on nodes.
 */
final class KillSequence {
    private static final long SECOND = 1_000_000_000;

    /** After SIGKILL, a node that is still not done is taken to be stuck. */
    private static final long GIVE_UP_NANOS = 5 * SECOND;

    private enum Step {
        NONE,
        ANNOUNCED,
        SIGNALLED,
        KILLED
    }

    private final long graceNanos;
    private final IntConsumer signalRanks;
    private final LongConsumer wakeAt;
    private final Runnable giveUp;
    private Step step = Step.NONE;
    private long since;
    private long deadline;

    KillSequence(long graceNanos, IntConsumer signalRanks, LongConsumer wakeAt, Runnable giveUp) {
        this.graceNanos = graceNanos;
        this.signalRanks = signalRanks;
        this.wakeAt = wakeAt;
        this.giveUp = giveUp;
    }

    /** Whether the ranks have been told to end. */
    boolean hasBegun() {
        return step == Step.SIGNALLED || step == Step.KILLED;
    }

    void begin(long now) {
        if (!hasBegun()) {
            signal(Signals.TERM, graceNanos, now);
        }
    }

    /** Leaves the ranks one grace period to end by themselves first. */
    void beginSoon(long now) {
        if (step == Step.NONE) {
            take(Step.ANNOUNCED, graceNanos, now);
        }
    }

    /** jrun has been asked to end. SIGKILL stands for the caller's death. */
    void requested(int signal, long now) {
        if (!hasBegun()) {
            signal(signal == Signals.KILL ? Signals.TERM : signal, graceNanos, now);
        } else if (isInsisting(signal, now - since)) {
            advance(now);
        }
    }

    private boolean isInsisting(int signal, long nanosInStep) {
        if (signal == Signals.KILL) {
            return false;
        } else if (step == Step.KILLED) {
            return nanosInStep > SECOND;
        }
        // timeout(1) and a closing terminal send their signal twice at once, which must not cost the ranks their grace.
        return signal == Signals.INT || nanosInStep > SECOND / 10;
    }

    void tick(long now) {
        if (step != Step.NONE && now - deadline >= 0) {
            advance(now);
        }
    }

    private void advance(long now) {
        if (step == Step.ANNOUNCED) {
            begin(now);
        } else if (step == Step.SIGNALLED) {
            signal(Signals.KILL, GIVE_UP_NANOS, now);
        } else {
            giveUp.run();
        }
    }

    private void signal(int signal, long waitNanos, long now) {
        take(signal == Signals.KILL ? Step.KILLED : Step.SIGNALLED, waitNanos, now);
        signalRanks.accept(signal);
    }

    private void take(Step next, long waitNanos, long now) {
        step = next;
        since = now;
        deadline = now + waitNanos;
        wakeAt.accept(deadline);
    }
}
