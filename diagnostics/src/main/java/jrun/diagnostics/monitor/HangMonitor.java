package jrun.diagnostics.monitor;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import jrun.coordinator.job.RunningJob;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.format.Format;
import jrun.linux.ExitStatus;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Snapshot;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/** Keeps time for a job that has outlived its first second: the limits, hang reports and the progress line. */
final class HangMonitor {
    private static final long SECOND = 1_000_000_000;
    private static final long STALL = 10 * SECOND;
    private static final long PROGRESS_INTERVAL = SECOND / 4;

    /** Looks grow rarer as a job ages, but not so rare as to miss a connect, which Linux gives up after 127 s. */
    private static final long SHORTEST_PAUSE = 2 * SECOND;

    private static final long LONGEST_PAUSE = 60 * SECOND;
    private static final long NEVER = Long.MAX_VALUE;

    private final RunningJob job;
    private final JobRequest.Ending limits;
    private final Diagnosis diagnosis;
    private final long began;
    private boolean showsProgress;
    private String progress = "";

    /** These three count from the job's beginning. */
    private final long jobDeadline;

    private long initDeadline;
    private long nextLook;

    private boolean awaitsMpi;
    private List<String> reported = List.of();
    private List<String> seenLast = List.of();

    HangMonitor(RunningJob job, JobRequest request, Diagnosis diagnosis, long began, boolean showsProgress) {
        this.job = job;
        this.limits = request.ending();
        this.diagnosis = diagnosis;
        this.began = began;
        // Ranks are expected to wait for one that somebody is stepping through.
        JobRequest.Debugging debugging = request.debugging();
        boolean attended = debugging.interactiveRank() >= 0 || (debugging.xterm() && debugging.gdb());
        this.showsProgress = showsProgress && !attended;
        nextLook = attended ? NEVER : STALL;
        jobDeadline = after(0, limits.timeout());
        initDeadline = after(0, limits.initTimeout());
    }

    /** Returns when the job has ended. */
    void keep() {
        for (Snapshot snapshot = job.snapshot(); !snapshot.ending(); snapshot = job.snapshot()) {
            String verdict = look(snapshot);
            if (verdict != null) {
                job.cancel(new Failure.Stated(ExitStatus.TIME_LIMIT, verdict));
                break;
            }
            long pause = Math.min(Math.min(jobDeadline, initDeadline), nextLook) - age();
            pause = Math.min(pause, showsProgress ? PROGRESS_INTERVAL : awaitsMpi ? SECOND : NEVER);
            if (job.awaitEnd(pause / 1_000_000 + 1)) {
                break;
            }
        }
        show("");
        job.awaitEnd(Long.MAX_VALUE);
    }

    /** Gives the reason to end the job, if there is one. */
    private @Nullable String look(Snapshot snapshot) {
        long age = snapshot.nowNanos() - began;
        long quiet = snapshot.nowNanos() - snapshot.progressNanos();
        if (age >= jobDeadline) {
            return diagnosis.ofTimeout(snapshot);
        } else if (age >= initDeadline) {
            initDeadline = NEVER;
            Diagnosis.InitVerdict verdict = diagnosis.ofInitTimeout(snapshot);
            awaitsMpi = verdict.noSignOfMpi();
            return verdict.report();
        } else if (awaitsMpi && snapshot.worlds().getFirst().ranks().stream().anyMatch(Stall::hasContacted)) {
            // A script has done other work first, and MPI's start-up only begins now.
            awaitsMpi = false;
            initDeadline = after(age, limits.initTimeout());
        }
        if (age >= nextLook && quiet < STALL) {
            nextLook = age + STALL - quiet;
        } else if (age >= nextLook) {
            Failure unfinalized = diagnosis.ofUnfinalizedRank(snapshot);
            if (unfinalized != null) {
                job.cancel(unfinalized);
            }
            reportChange(snapshot);
            nextLook = age() + Math.clamp(quiet / 5, SHORTEST_PAUSE, LONGEST_PAUSE);
        }
        if (showsProgress) {
            Stall stall = Stall.in(snapshot);
            show(stall == null ? "" : "jrun: starting for " + Format.time(age) + ": " + stall.summary());
            showsProgress = stall != null || quiet < STALL;
        }
        return null;
    }

    /** A change has to be seen twice, so that a rank that wakes now and then does not fill the screen. */
    private void reportChange(Snapshot snapshot) {
        JobInspector inspector = diagnosis.inspector(snapshot);
        HangReport report = HangReport.of(inspector);
        List<String> gist = report.gist();
        boolean isNews = !report.isEmpty() && !gist.equals(reported) && (reported.isEmpty() || gist.equals(seenLast));
        seenLast = gist;
        if (isNews && !diagnosis.isSuspended(inspector)) {
            String text = diagnosis.ofHang(inspector, report, reported.isEmpty());
            Snapshot now = job.snapshot();
            if (!now.ending() && now.progressNanos() == snapshot.progressNanos()) {
                reported = gist;
                job.write(Console.formatted(text));
            }
        }
    }

    private void show(String line) {
        if (!line.equals(progress)) {
            progress = line;
            job.showProgress(line);
        }
    }

    private long age() {
        return System.nanoTime() - began;
    }

    private static long after(long age, @Nullable Duration limit) {
        return limit == null ? NEVER : age + Math.min(TimeUnit.NANOSECONDS.convert(limit), NEVER - age);
    }
}
