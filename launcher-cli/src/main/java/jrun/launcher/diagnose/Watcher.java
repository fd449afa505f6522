package jrun.launcher.diagnose;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.launcher.caller.CallerProcess;
import jrun.launcher.job.Failure;
import jrun.launcher.job.Milestone;
import jrun.launcher.request.Access;
import jrun.launcher.request.JobRequest;
import jrun.launcher.run.RunningJob;
import jrun.launcher.streams.LastWords;
import org.jspecify.annotations.Nullable;

/** Watches one job, on the thread that waits for it. */
public final class Watcher {
    private final JobRequest request;
    private @Nullable RunningJob job;

    public Watcher(JobRequest request, Access access, CallerProcess caller) {
        this.request = request;
    }

    /** Who hears every step of the launch, on the coordinator's loop; null if nobody has asked. */
    public @Nullable Consumer<Milestone> tracer() {
        return null;
    }

    /** Comes before the job begins. */
    public void attach(RunningJob running) {
        job = running;
    }

    /** Returns when the job has ended, which a time limit makes it do. */
    public void watch() {
        RunningJob running = Objects.requireNonNull(job);
        Duration limit = request.ending().timeout();
        if (limit != null && !running.awaitEnd(limit.toMillis())) {
            running.cancel(new Failure.Stated(Failure.TIME_LIMIT, "the job has reached its time limit"));
        }
        running.awaitEnd(Long.MAX_VALUE);
    }

    /** Ctrl-C has come, on another thread, and reaches the ranks when this returns. */
    public void interrupted() {}

    /** Adds to the report of a failure what the nodes can tell about it. */
    public String explain(Failure failure, String report, LastWords lastWords) {
        return report;
    }

    /** The last call. Gives an exit status for a job that has otherwise succeeded. */
    public int finish() {
        return 0;
    }
}
