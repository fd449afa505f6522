package jrun.agent.cleanup;

import java.nio.ByteBuffer;
import java.util.List;
import jrun.linux.Births;
import jrun.linux.Entropy;
import jrun.linux.Fd;
import jrun.linux.Limit;
import jrun.linux.OsText;
import jrun.linux.Pidfd;
import jrun.linux.Proc;
import jrun.linux.Signals;
import jrun.protocol.JobSpec;

/**
 * Tells a job's processes from all others on the node, without privileges and without a living parent.
 *
 * <p>Ranks start with a huge random number as their soft limit on file locks. Linux no longer enforces that limit, but
 * still hands it down through fork, exec, setsid and {@code env -i}. Where a site has capped the limit, the job id in a
 * process's environment has to do.
 */
public record Mark(long fileLocks, String jobName) {
    private static final boolean LIMIT_IS_FREE = Limit.FILE_LOCKS.hard() == Limit.UNLIMITED;

    public static Mark fresh(String jobName) {
        return new Mark(ByteBuffer.wrap(Entropy.bytes(8)).getLong() >>> 2 | 1L << 62, jobName);
    }

    static Mark parse(String word) {
        String[] parts = word.split("@", 2);
        return new Mark(Long.parseLong(parts[0]), parts[1]);
    }

    String word() {
        return fileLocks + "@" + jobName;
    }

    /** Kills every process that bears the mark, and says whether any was alive. */
    public boolean killBearers(Births since) {
        // A daemon that forks and exits during the search would slip through, so those born meanwhile get a look too.
        Births meanwhile = Births.fromNow();
        return killAmong(since.candidates()) || killAmong(meanwhile.candidates());
    }

    private boolean killAmong(List<Integer> pids) {
        boolean alive = false;
        for (int pid : pids) {
            if (isBorneBy(pid) && pid != Proc.pid()) {
                alive |= kill(pid);
            }
        }
        return alive;
    }

    private boolean kill(int pid) {
        int pidfd = Pidfd.open(pid);
        if (pidfd < 0) {
            return false;
        }
        // Checked again with the process held, in case its pid has just gone to another.
        boolean ours = isBorneBy(pid);
        if (ours) {
            Pidfd.signal(pidfd, Signals.KILL);
        }
        Fd.close(pidfd);
        List<String> stat = Proc.stat(Integer.toString(pid));
        return ours && !stat.isEmpty() && !stat.getFirst().equals("Z");
    }

    private boolean isBorneBy(int pid) {
        return LIMIT_IS_FREE
                ? Limit.FILE_LOCKS.softOf(pid) == fileLocks
                : OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/environ"))
                        .contains("JRUN_JOB_ID=" + JobSpec.idOf(jobName));
    }
}
