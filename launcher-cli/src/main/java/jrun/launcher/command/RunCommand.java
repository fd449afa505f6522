package jrun.launcher.command;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.job.JobDriver;
import jrun.coordinator.resident.PoolLog;
import jrun.coordinator.streams.Console;
import jrun.coordinator.streams.StderrTails;
import jrun.coordinator.streams.WriteDeadline;
import jrun.diagnostics.monitor.JobMonitor;
import jrun.diagnostics.report.FailureReport;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.JobRequest;

/** One job, from the caller's side: begin, pass signals on, wait, report. */
final class RunCommand {
    /** Time for the order to stop to leave this process, before it stops itself. */
    private static final long SUSPEND_MILLIS = 100;

    /** timeout(1) and a closing terminal send their signal twice at once. */
    private static final long ECHO_NANOS = 100_000_000;

    private final JobRequest request;
    private final Console console;
    private final Coordinator coordinator;
    private final JobMonitor monitor;
    private final WriteDeadline writeDeadline = new WriteDeadline();
    private final JobDriver job;
    private int endingSignal;
    private long endingSignalNanos;

    RunCommand(
            JobRequest request, BootstrapOptions access, Coordinator coordinator, CallerProcess caller, Console console)
            throws IOException {
        this.request = request;
        this.console = console;
        this.coordinator = coordinator;
        monitor = new JobMonitor(request, access, caller);
        job = coordinator.newJob(request, access, caller, console, writeDeadline, monitor);
        monitor.attach(job);
    }

    /** Gives the exit status. */
    int run() {
        Duration limit = request.ending().timeout();
        if (limit != null) {
            console.setTimeLimit(limit);
            writeDeadline.endsIn(limit.plus(request.ending().grace()));
        }
        try {
            console.onSignal(this::signalled);
            job.begin();
            coordinator.list(job);
            monitor.watch();
            List<Failure> failures = job.failures();
            failures.forEach(this::report);
            String loss = job.output().loss();
            if (loss != null) {
                job.write(Console.formatted(loss));
            }
            int traceStatus = monitor.finish(writeDeadline);
            return !failures.isEmpty() ? failures.getFirst().status() : loss != null ? statusOfLoss() : traceStatus;
        } finally {
            coordinator.forget(job);
            // Only a bug gets here with ranks still running.
            job.post(new Event.Signalled(Signals.KILL));
            job.output().close();
        }
    }

    private void signalled(int signal) {
        boolean forDebugger = signal == Signals.INT && request.debugging().interactiveRank() >= 0 && !job.awaitEnd(0);
        if ((Signals.asksToEnd(signal) && !forDebugger) || signal == Signals.KILL) {
            askedToEnd(signal);
        }
        if (signal == Signals.INT) {
            monitor.interrupted();
        }
        job.post(new Event.Signalled(signal));
        if (signal == Signals.TSTP) {
            job.awaitEnd(SUSPEND_MILLIS);
            console.suspend();
        }
    }

    private synchronized void askedToEnd(int signal) {
        if (endingSignal == 0) {
            endingSignal = signal;
            endingSignalNanos = System.nanoTime();
            writeDeadline.endsIn(request.ending().grace());
        } else if (System.nanoTime() - endingSignalNanos > ECHO_NANOS) {
            writeDeadline.insist();
        }
    }

    /** The ranks have succeeded, and it is jrun that gave up on their output. */
    private synchronized int statusOfLoss() {
        if (endingSignal != 0) {
            return 128 + endingSignal;
        }
        return request.ending().timeout() == null ? ExitStatus.CANNOT_LAUNCH : ExitStatus.TIME_LIMIT;
    }

    private void report(Failure failure) {
        if (failure instanceof Failure.Internal internal) {
            PoolLog.record(internal.bug());
        }
        StderrTails stderrTails = job.output().stderrTails();
        String report = FailureReport.of(failure, request.hostSource(), stderrTails);
        if (!report.isEmpty()) {
            job.write(Console.formatted(monitor.explain(failure, report, stderrTails)));
        }
    }
}
