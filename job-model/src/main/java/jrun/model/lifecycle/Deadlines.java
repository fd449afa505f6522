package jrun.model.lifecycle;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/**
 * A job's time limits. When one is reached the job is inspected first, for the report and because only the ranks'
 * stacks can tell whether MPI_Init has returned.
 */
final class Deadlines {
    /** The job ends at its limit even if the inspection never does. */
    private static final long INSPECTION_NANOS = 45_000_000_000L;

    private static final Duration NEVER = Duration.ofDays(36_500);

    private final JobRequest.Ending limits;
    private final Consumer<Effect> effects;
    private final Map<TimeLimit, Long> due = new EnumMap<>(TimeLimit.class);
    private boolean overdue;
    private boolean awaitsMpi;
    private boolean sawMpi;

    Deadlines(JobRequest.Ending limits, Consumer<Effect> effects) {
        this.limits = limits;
        this.effects = effects;
    }

    void begin(long now) {
        start(TimeLimit.JOB, now);
        start(TimeLimit.INIT, now);
    }

    /** Gives the reason to end the job, if there is one. */
    @Nullable
    Failure tick(long now) {
        if (take(TimeLimit.JOB, now)) {
            if (overdue) {
                return reached(TimeLimit.JOB, "");
            }
            overdue = true;
            effects.accept(new Effect.Inspect(TimeLimit.JOB));
            wakeAt(TimeLimit.JOB, now + INSPECTION_NANOS);
        } else if (take(TimeLimit.INIT, now) && !overdue) {
            effects.accept(new Effect.Inspect(TimeLimit.INIT));
        }
        return null;
    }

    @Nullable
    Failure inspected(Event.Inspected result, long now) {
        awaitsMpi = result.noSignOfMpi();
        if (sawMpi) {
            mpiBegan(now);
        }
        return result.report() == null ? null : reached(result.limit(), result.report());
    }

    /** A script may do other work first, and then MPI's start-up gets its time from the first contact with PMI. */
    void mpiBegan(long now) {
        sawMpi = true;
        if (awaitsMpi) {
            awaitsMpi = false;
            start(TimeLimit.INIT, now);
        }
    }

    private @Nullable Duration timeOf(TimeLimit limit) {
        return limit == TimeLimit.JOB ? limits.timeout() : limits.initTimeout();
    }

    private void start(TimeLimit limit, long now) {
        Duration time = timeOf(limit);
        if (time != null && time.compareTo(NEVER) < 0) {
            wakeAt(limit, now + time.toNanos());
        }
    }

    private void wakeAt(TimeLimit limit, long nanos) {
        due.put(limit, nanos);
        effects.accept(new Effect.WakeAt(nanos));
    }

    private boolean take(TimeLimit limit, long now) {
        Long nanos = due.get(limit);
        return nanos != null && now - nanos >= 0 && due.remove(limit, nanos);
    }

    private Failure reached(TimeLimit limit, String report) {
        return new Failure.OutOfTime(limit, Objects.requireNonNull(timeOf(limit)), report);
    }
}
