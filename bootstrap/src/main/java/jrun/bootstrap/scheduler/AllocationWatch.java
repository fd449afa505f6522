package jrun.bootstrap.scheduler;

import java.io.File;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Polls for the end of the batch job, so that a resident pool ends even if the scheduler does not kill it. */
public final class AllocationWatch {
    /** squeue is a call to the cluster's one controller, so it is asked ever less often, down to this. */
    private static final long LONGEST_PAUSE_NANOS = 30_000_000_000L;

    /** A script may be replacing the file, and a file server may be failing over. */
    private static final int LOOKS_WITHOUT_FILE = 3;

    private final Map<String, String> environment;
    private final List<File> nodeFiles;
    private long pauseNanos = 2_000_000_000L;
    private long askedNanos = System.nanoTime();
    private int looksWithoutFile;

    public AllocationWatch(Map<String, String> environment) {
        this.environment = environment;
        nodeFiles = Stream.of(Scheduler.values())
                .flatMap(scheduler -> Stream.ofNullable(scheduler.nodeFileVariable))
                .map(name -> new File(environment.getOrDefault(name, "")))
                .filter(File::exists)
                .toList();
    }

    public boolean hasEnded() throws InterruptedException {
        String slurmJob = Scheduler.SLURM.jobId(environment);
        if (slurmJob != null && System.nanoTime() - askedNanos >= pauseNanos) {
            pauseNanos = Math.min(pauseNanos * 3 / 2, LONGEST_PAUSE_NANOS);
            askedNanos = System.nanoTime();
            return SlurmJob.isOver(slurmJob, new SlurmJob(environment).squeue(slurmJob));
        }
        looksWithoutFile =
                nodeFiles.stream().anyMatch(file -> Files.notExists(file.toPath())) ? looksWithoutFile + 1 : 0;
        return looksWithoutFile >= LOOKS_WITHOUT_FILE;
    }
}
