package jrun.launcher.run;

import java.io.IOException;
import java.util.Optional;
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
import jrun.linux.Signals;

/** One job, from the caller's side: begin, pass signals on, wait, report. */
final class Launch {
    /** Time for the order to stop to leave this process, before it stops itself. */
    private static final long SUSPEND_MILLIS = 100;

    private Launch() {}

    /** Gives the exit status. The job is in {@code running} for as long as it runs. */
    static int run(
            JobRequest request,
            Access access,
            Agents pool,
            Logins logins,
            CallerProcess caller,
            Console console,
            Set<RunningJob> running) {
        var watcher = new Watcher(request, access, caller);
        JobDriver job;
        try {
            job = new JobDriver(pool, logins, request, caller, console, watcher.tracer());
        } catch (IOException unwritable) {
            console.say("cannot write the job's output: " + unwritable.getMessage());
            return Failure.CANNOT_LAUNCH;
        }
        watcher.attach(job);
        job.post(new Event.Begin());
        running.add(job);
        try {
            console.onSignal(signal -> signalled(signal, job, watcher, console));
            watcher.watch();
            Optional<Failure> failure = job.outcome();
            failure.ifPresent(cause -> report(cause, request, job, watcher));
            int traceStatus = watcher.finish();
            return failure.map(Failure::status).orElse(traceStatus);
        } finally {
            running.remove(job);
            // Only a bug gets here with ranks still running.
            job.post(new Event.Signalled(Signals.KILL));
            job.output().close();
        }
    }

    private static void signalled(int signal, JobDriver job, Watcher watcher, Console console) {
        if (signal == Signals.INT) {
            watcher.interrupted();
        }
        job.post(new Event.Signalled(signal));
        if (signal == Signals.TSTP && !job.awaitEnd(SUSPEND_MILLIS)) {
            console.suspend();
        }
    }

    private static void report(Failure failure, JobRequest request, JobDriver job, Watcher watcher) {
        String report =
                FailureReport.of(failure, request.hostSource(), job.output().lastWords());
        if (!report.isEmpty()) {
            job.write(Console.formatted(
                    watcher.explain(failure, report, job.output().lastWords())));
        }
    }
}
