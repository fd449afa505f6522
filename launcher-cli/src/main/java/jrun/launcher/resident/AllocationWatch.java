package jrun.launcher.resident;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jrun.linux.FileAccess;
import jrun.linux.OsText;

/** Notices the end of the scheduler's allocation, for a pool that the scheduler does not kill with it. */
final class AllocationWatch {
    /** squeue is a call to the cluster's one controller, so it is asked ever less often, down to this. */
    private static final long LONGEST_PAUSE_NANOS = 30_000_000_000L;

    private static final List<String> OVER = List.of(
            "COMPLETING", "COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "NODE_FAIL", "PREEMPTED", "Invalid job id");

    private final Map<String, String> environment;
    private final List<File> nodeFiles;
    private long pauseNanos = 2_000_000_000L;
    private long askedNanos = System.nanoTime();

    AllocationWatch(Map<String, String> environment) {
        this.environment = environment;
        // PBS, LSF and SGE remove the job's list of nodes when it ends.
        nodeFiles = List.of("PBS_NODEFILE", "LSB_DJOB_HOSTFILE", "PE_HOSTFILE").stream()
                .map(name -> new File(environment.getOrDefault(name, "")))
                .filter(File::exists)
                .toList();
    }

    boolean hasEnded() throws InterruptedException {
        String slurmJob = environment.getOrDefault("SLURM_JOB_ID", environment.get("SLURM_JOBID"));
        if (slurmJob != null && System.nanoTime() - askedNanos >= pauseNanos) {
            pauseNanos = Math.min(pauseNanos * 3 / 2, LONGEST_PAUSE_NANOS);
            askedNanos = System.nanoTime();
            return OVER.stream().anyMatch(squeue(slurmJob)::contains);
        }
        return !nodeFiles.stream().allMatch(File::exists);
    }

    private String squeue(String job) throws InterruptedException {
        String path = FileAccess.findProgram("squeue", environment, "/");
        if (path == null) {
            return "";
        }
        try {
            var builder = new ProcessBuilder(path, "--noheader", "--states=all", "--format=%T", "--jobs=" + job);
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
