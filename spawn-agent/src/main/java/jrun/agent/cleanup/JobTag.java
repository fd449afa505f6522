package jrun.agent.cleanup;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.linux.Entropy;
import jrun.linux.Limit;
import jrun.linux.OsText;
import jrun.linux.PidRange;
import jrun.linux.Pidfd;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;
import jrun.protocol.JobSpec;

/**
 * Tells a job's processes from all others on the node, without privileges and without a living parent.
 *
 * <p>Ranks start with a huge random number as their soft limit on file locks. Linux no longer enforces that limit, but
 * still hands it down through fork, exec, setsid and {@code env -i}. Where a site has capped the limit, the job id in a
 * process's environment has to do.
 */
public record JobTag(long fileLocks, String jobId, long graceMillis) {
    private static final boolean LIMIT_IS_FREE = Limit.FILE_LOCKS.hard() == Limit.UNLIMITED;
    private static final int OWN_PID = Proc.pid();

    public static JobTag fresh(JobSpec spec) {
        long number = ByteBuffer.wrap(Entropy.bytes(8)).getLong() >>> 2 | 1L << 62;
        return new JobTag(number, spec.id(), spec.settings().grace().toMillis());
    }

    static JobTag parse(String word) {
        String[] parts = word.split("@", -1);
        return new JobTag(Long.parseLong(parts[0]), parts[1], Long.parseLong(parts[2]));
    }

    String word() {
        return fileLocks + "@" + jobId + "@" + graceMillis;
    }

    /** The living processes that bear the tag. */
    public List<ProcessStat> processes(PidRange since) {
        // A daemon that forks and exits during the search would slip through, so those born meanwhile get a look too.
        PidRange meanwhile = PidRange.fromNow();
        var found = new LinkedHashMap<Integer, ProcessStat>();
        addTagged(since.candidates(), found);
        addTagged(meanwhile.candidates(), found);
        return List.copyOf(found.values());
    }

    /** Signals one process, unless its pid has meanwhile gone to a stranger. */
    public void signal(ProcessStat process, int signal) {
        Pidfd.signalIf(process.pid(), () -> isTagged(process.pid()), signal);
    }

    /** The same for a signal that asks it to end, which a stopped process could not act on. */
    public void askToEnd(ProcessStat process, int signal) {
        signal(process, signal);
        signal(process, Signals.CONT);
    }

    private void addTagged(List<Integer> pids, Map<Integer, ProcessStat> found) {
        for (int pid : pids) {
            ProcessStat process = pid != OWN_PID && isTagged(pid) ? ProcessStat.read(pid) : null;
            if (process != null && isLivingProcess(process)) {
                found.put(pid, process);
            }
        }
    }

    /** A candidate may be a thread. And a process whose main thread has left looks like a zombie, but runs on. */
    private static boolean isLivingProcess(ProcessStat process) {
        String status = Proc.text("/proc/" + process.pid() + "/status");
        return Proc.field(status, "Tgid:").equals(Integer.toString(process.pid()))
                && (process.state() != 'Z' || !Proc.field(status, "Threads:").equals("1"));
    }

    private boolean isTagged(int pid) {
        return LIMIT_IS_FREE
                ? Limit.FILE_LOCKS.softOf(pid) == fileLocks
                : OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/environ")).contains("JRUN_JOB_ID=" + jobId);
    }
}
