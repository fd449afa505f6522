package jrun.coordinator.job;

import java.util.function.Consumer;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Milestone;
import jrun.model.lifecycle.TimeLimit;
import org.jspecify.annotations.Nullable;

/** Who looks at a job from outside, for reports. */
public interface JobObserver {
    /** Hears every step of the launch, on the coordinator's loop; null if nobody has asked. */
    @Nullable
    Consumer<Milestone> tracer();

    /** Looks at a job that has reached a limit. It is called on a thread of its own, and may take seconds. */
    Event.Inspected inspect(TimeLimit limit);
}
