package jrun.diagnostics.monitor;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.JobObserver;
import jrun.coordinator.job.RunningJob;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.streams.Console;
import jrun.coordinator.streams.StderrTails;
import jrun.coordinator.streams.WriteDeadline;
import jrun.diagnostics.format.Colours;
import jrun.linux.ExitStatus;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Milestone;
import jrun.model.lifecycle.TimeLimit;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/**
 * Watches one job, on the thread that waits for it. Every launch passes through here, so a job that ends within its
 * first second, and has asked for nothing, loads no other class of this package.
 */
public final class JobMonitor implements JobObserver {
    private static final long FIRST_LOOK_MILLIS = 1000;
    private static final Duration LONGEST_TRACE_WRITE = Duration.ofSeconds(10);

    private final JobRequest request;
    private final CallerProcess caller;
    private final boolean verbose;
    private final long began = System.nanoTime();
    private final @Nullable LaunchLog log;
    private @Nullable RunningJob job;
    private @Nullable Diagnosis diagnosis;
    private volatile boolean interruptedBefore;

    public JobMonitor(JobRequest request, BootstrapOptions access, CallerProcess caller) {
        this.request = request;
        this.caller = caller;
        verbose = access.verbose();
        JobRequest.Debugging asked = request.debugging();
        log = verbose || asked.timing() || asked.traceFile() != null
                ? new LaunchLog(asked, verbose, caller, began)
                : null;
    }

    @Override
    public Event.Inspected inspect(TimeLimit limit) {
        return diagnosis().atLimit(limit);
    }

    @Override
    public @Nullable Consumer<Milestone> tracer() {
        return log == null ? null : log::record;
    }

    /** Comes before the job begins. */
    public void attach(RunningJob running) {
        job = running;
        if (log != null) {
            log.attach(running);
        }
    }

    /** Returns when the job has ended. */
    public void watch() {
        if (!job().awaitEnd(FIRST_LOOK_MILLIS)) {
            boolean showsProgress = caller.stderrIsTerminal() && !verbose && Colours.understandsEscapes(caller);
            new HangMonitor(job(), request, diagnosis(), began, showsProgress).keep();
        }
    }

    /** Ctrl-C has come, on another thread, and reaches the ranks when this returns. */
    public void interrupted() {
        boolean first = !interruptedBefore;
        interruptedBefore = true;
        if (first
                && request.debugging().interactiveRank() < 0
                && System.nanoTime() - began > FIRST_LOOK_MILLIS * 1_000_000) {
            String report = diagnosis().ofInterruption();
            if (!report.isEmpty()) {
                job().write(Console.formatted(report));
            }
        }
    }

    /** Adds to the report of a failure what the nodes can tell about it. */
    public String explain(Failure failure, String report, StderrTails stderrTails) {
        return failure instanceof Failure.OfRank ofRank
                ? report.stripTrailing() + "\n" + diagnosis().ofFailure(ofRank, stderrTails)
                : report;
    }

    /** The last call. Gives an exit status for a job that has otherwise succeeded. */
    public int finish(WriteDeadline deadline) {
        LaunchLog open = log;
        if (open == null) {
            return 0;
        }
        var done = new CountDownLatch(1);
        var written = new AtomicBoolean();
        Loop.background("trace", () -> {
            written.set(open.close());
            done.countDown();
        });
        if (!deadline.await(done, () -> began, LONGEST_TRACE_WRITE)) {
            job().write(Console.formatted(
                    "could not write the trace file " + request.debugging().traceFile() + ": the write is blocked"));
        }
        return written.get() ? 0 : ExitStatus.CANNOT_LAUNCH;
    }

    private synchronized Diagnosis diagnosis() {
        if (diagnosis == null) {
            diagnosis = new Diagnosis(job(), request, caller.caller().environment());
        }
        return diagnosis;
    }

    private RunningJob job() {
        return Objects.requireNonNull(job);
    }
}
