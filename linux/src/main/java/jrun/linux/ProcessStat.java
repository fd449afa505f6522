package jrun.linux;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One process, from /proc/PID/stat.
 *
 * @param onlyForked it has not called exec since it was forked
 * @param ticks the CPU time of the process and of the children that it has reaped, in hundredths of a second
 * @param startTicks when it started, in hundredths of a second since boot
 */
public record ProcessStat(
        int pid, char state, int parent, int group, int session, boolean onlyForked, long ticks, long startTicks) {
    private static final int PF_FORKNOEXEC = 0x40;

    /** Null if there is no such process. */
    public static @Nullable ProcessStat read(int pid) {
        List<String> stat = Proc.stat(Integer.toString(pid));
        if (stat.size() < 20) {
            return null;
        }
        long ticks = 0;
        for (String time : stat.subList(11, 15)) {
            ticks += Long.parseLong(time);
        }
        return new ProcessStat(
                pid,
                stat.getFirst().charAt(0),
                Integer.parseInt(stat.get(1)),
                Integer.parseInt(stat.get(2)),
                Integer.parseInt(stat.get(3)),
                (Long.parseLong(stat.get(6)) & PF_FORKNOEXEC) != 0,
                ticks,
                Long.parseLong(stat.get(19)));
    }

    public String name() {
        return Proc.text("/proc/" + pid + "/comm");
    }

    public boolean ignores(int signal) {
        return (Proc.signals(Proc.text("/proc/" + pid + "/status"), "SigIgn:") >>> (signal - 1) & 1) != 0;
    }

    /** {@code NAME=value}, as it was at the last exec. */
    public List<String> variables() {
        return OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/environ"));
    }

    /** A process that is blocked on disk may hold the lock on its mappings, and then reading them would block too. */
    public boolean hasMpi() {
        return state != 'D' && Proc.text("/proc/" + pid + "/maps").contains("/libmpi");
    }
}
