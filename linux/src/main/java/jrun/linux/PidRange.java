package jrun.linux;

import java.util.ArrayList;
import java.util.List;

/**
 * Which processes can have been started since a moment. Pids are handed out in rising order, so after a short job a
 * few pids need a look, and not all the thousands that a large node has.
 */
public record PidRange(int lastPid, long nanos) {
    /** No moment is known, so any process can be new. */
    public static final PidRange EVER = new PidRange(Integer.MAX_VALUE, 0);

    private static final int FEW = 512;

    /** Too short a time for the pids to go all the way round, even where there are only 32,768 of them. */
    private static final long RECENT_NANOS = 500_000_000;

    public static PidRange fromNow() {
        long nanos = System.nanoTime();
        return new PidRange(newestPid(), nanos);
    }

    /** Some may be threads, or gone. */
    public List<Integer> candidates() {
        int newest = newestPid();
        if (newest < lastPid || newest - lastPid > FEW || System.nanoTime() - nanos > RECENT_NANOS || lastPid == 0) {
            return Proc.pids();
        }
        var pids = new ArrayList<Integer>();
        for (int pid = lastPid + 1; pid <= newest; pid++) {
            pids.add(pid);
        }
        return pids;
    }

    /** 0 if the kernel does not say. /proc/loadavg has it too, but containers often get an imitation of that file. */
    private static int newestPid() {
        String text = Proc.text("/proc/sys/kernel/ns_last_pid");
        return text.isEmpty() ? 0 : Integer.parseInt(text);
    }
}
