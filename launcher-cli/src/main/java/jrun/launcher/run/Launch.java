package jrun.launcher.run;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import jrun.launcher.caller.CallerProcess;
import jrun.launcher.caller.Console;
import jrun.launcher.diagnose.Watcher;
import jrun.launcher.job.Event;
import jrun.launcher.job.Failure;
import jrun.launcher.login.Logins;
import jrun.launcher.pool.Agents;
import jrun.launcher.report.FailureReport;
import jrun.launcher.request.Access;
import jrun.launcher.request.JobRequest;
import jrun.launcher.streams.LastWords;
import jrun.launcher.streams.Patience;
import jrun.linux.Signals;

/** One job, from the caller's side: begin, pass signals on, wait, report. */
final class Launch {
    /** Time for the order to stop to leave this process, before it stops itself. */
    private static final long SUSPEND_MILLIS = 100;

    /** timeout(1) and a closing terminal send their signal twice at once. */
    private static final long ECHO_NANOS = 100_000_000;

    private final JobRequest request;
    private final Console console;
    private final Watcher watcher;
    private final Patience patience = new Patience();
    private final JobDriver job;
    private int endingSignal;
    private long endingSignalNanos;

    Launch(JobRequest request, Access access, Agents pool, Logins logins, CallerProcess caller, Console console)
            throws IOException {
        this.request = request;
        this.console = console;
        watcher = new Watcher(request, access, caller);
        job = new JobDriver(pool, logins, request, caller, console, patience, watcher.tracer());
        watcher.attach(job);
    }

    /** Gives the exit status. The job is in {@code running} for as long as it runs. */
    int run(Set<RunningJob> running) {
        Duration limit = request.ending().timeout();
        if (limit != null) {
            console.setTimeLimit(limit);
            patience.endsIn(limit.plus(request.ending().grace()));
        }
        try {
            console.onSignal(this::signalled);
            job.output().open(() -> job.post(new Event.Begin()));
            running.add(job);
            watcher.watch();
            List<Failure> failures = job.failures();
            failures.forEach(this::report);
            String loss = job.output().loss();
            if (loss != null) {
                job.write(Console.formatted(loss));
            }
            int traceStatus = watcher.finish(patience);
            return !failures.isEmpty() ? failures.getFirst().status() : loss != null ? statusOfLoss() : traceStatus;
        } finally {
            running.remove(job);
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
            watcher.interrupted();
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
            patience.endsIn(request.ending().grace());
        } else if (System.nanoTime() - endingSignalNanos > ECHO_NANOS) {
            patience.insist();
        }
    }

    /** The ranks have succeeded, and it is jrun that gave up on their output. */
    private synchronized int statusOfLoss() {
        if (endingSignal != 0) {
            return 128 + endingSignal;
        }
        return request.ending().timeout() == null ? Failure.CANNOT_LAUNCH : Failure.TIME_LIMIT;
    }

    private void report(Failure failure) {
        LastWords lastWords = job.output().lastWords();
        String report = FailureReport.of(failure, request.hostSource(), lastWords);
        if (!report.isEmpty()) {
            job.write(Console.formatted(watcher.explain(failure, report, lastWords)));
        }
    }
}
