package jrun.diagnostics.monitor;

import java.util.List;
import jrun.coordinator.job.RunningJob;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.format.Format;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Snapshot;
import jrun.model.request.JobRequest;

/** Looks for hangs in a job that has outlived its first second, and draws the progress line. */
final class HangMonitor {
    private static final long SECOND = 1_000_000_000;
    private static final long STALL = 10 * SECOND;
    private static final long PROGRESS_INTERVAL = SECOND / 4;

    /** Looks grow rarer as a job ages, but not so rare as to miss a connect, which Linux gives up after 127 s. */
    private static final long SHORTEST_PAUSE = 2 * SECOND;

    private static final long LONGEST_PAUSE = 60 * SECOND;
    private static final long NEVER = Long.MAX_VALUE;

    private final RunningJob job;

    private final Diagnosis diagnosis;
    private final long began;
    private boolean showsProgress;
    private String progress = "";

    /** Counted from the job's beginning. */
    private long nextLook;

    private List<String> reported = List.of();
    private List<String> seenLast = List.of();

    HangMonitor(RunningJob job, JobRequest request, Diagnosis diagnosis, long began, boolean showsProgress) {
        this.job = job;

        this.diagnosis = diagnosis;
        this.began = began;
        // Ranks are expected to wait for one that somebody is stepping through.
        JobRequest.Debugging debugging = request.debugging();
        boolean attended = debugging.interactiveRank() >= 0 || (debugging.xterm() && debugging.gdb());
        this.showsProgress = showsProgress && !attended;
        nextLook = attended ? NEVER : STALL;
    }

    /** Returns when the job has ended. */
    void keep() {
        for (Snapshot snapshot = job.snapshot(); !snapshot.ending(); snapshot = job.snapshot()) {
            look(snapshot);
            long pause = Math.min(nextLook - age(), showsProgress ? PROGRESS_INTERVAL : NEVER);
            if (job.awaitEnd(pause / 1_000_000 + 1)) {
                break;
            }
        }
        show("");
        job.awaitEnd(Long.MAX_VALUE);
    }

    private void look(Snapshot snapshot) {
        long age = snapshot.nowNanos() - began;
        long quiet = snapshot.nowNanos() - snapshot.progressNanos();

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
            if (!now.ending() && !diagnosis.isAtLimit() && now.progressNanos() == snapshot.progressNanos()) {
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
}
