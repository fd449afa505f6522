package jrun.bootstrap.scheduler;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.linux.Proc;

/** Notices the end of the scheduler's allocation, for a pool that the scheduler does not kill with it. */
public final class AllocationWatch {
    /** squeue is a call to the cluster's one controller, so it is asked ever less often, down to this. */
    private static final long LONGEST_PAUSE_NANOS = 30_000_000_000L;

    private static final List<String> OVER = List.of(
            "COMPLETING",
            "COMPLETED",
            "CANCELLED",
            "FAILED",
            "TIMEOUT",
            "NODE_FAIL",
            "PREEMPTED",
            "OUT_OF_MEMORY",
            "DEADLINE");

    /** A script may be replacing the file, and a file server may be failing over. */
    private static final int LOOKS_WITHOUT_FILE = 3;

    private final Map<String, String> environment;
    private final List<File> nodeFiles;
    private long pauseNanos = 2_000_000_000L;
    private long askedNanos = System.nanoTime();
    private int looksWithoutFile;

    public AllocationWatch(Map<String, String> environment) {
        this.environment = environment;
        // PBS, LSF and SGE remove the job's list of nodes when it ends.
        nodeFiles = List.of("PBS_NODEFILE", "LSB_DJOB_HOSTFILE", "PE_HOSTFILE").stream()
                .map(name -> new File(environment.getOrDefault(name, "")))
                .filter(File::exists)
                .toList();
    }

    public boolean hasEnded() throws InterruptedException {
        String slurmJob = environment.getOrDefault("SLURM_JOB_ID", environment.get("SLURM_JOBID"));
        if (slurmJob != null && System.nanoTime() - askedNanos >= pauseNanos) {
            pauseNanos = Math.min(pauseNanos * 3 / 2, LONGEST_PAUSE_NANOS);
            askedNanos = System.nanoTime();
            return isOver(slurmJob, squeue(slurmJob));
        }
        looksWithoutFile =
                nodeFiles.stream().anyMatch(file -> Files.notExists(file.toPath())) ? looksWithoutFile + 1 : 0;
        return looksWithoutFile >= LOOKS_WITHOUT_FILE;
    }

    /** One task of a job array has the array's own id, for which squeue lists every task. */
    static boolean isOver(String job, String rows) {
        return rows.contains("Invalid job id")
                || rows.lines()
                        .map(Proc::columns)
                        .anyMatch(row -> row.size() == 2 && row.getFirst().equals(job) && OVER.contains(row.getLast()));
    }

    private String squeue(String job) throws InterruptedException {
        String path = FileAccess.findProgram("squeue", environment, "/");
        if (path == null) {
            return "";
        }
        try {
            var builder = new ProcessBuilder(path, "--noheader", "--states=all", "--format=%A %T", "--jobs=" + job);
            Process squeue = builder.redirectInput(Redirect.from(new File("/dev/null")))
                    .redirectErrorStream(true)
                    .start();
            String answer = squeue.waitFor(10, TimeUnit.SECONDS)
                    ? OsText.decode(squeue.getInputStream().readAllBytes())
                    : "";
            squeue.destroyForcibly();
            return answer;
        } catch (IOException noAnswer) {
            return "";
        }
    }
}
