package jrun.agent.inspect;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.protocol.RankActivity;

/** Watches ranks in /proc for a moment, which they cannot notice. */
final class Activities {
    private static final int LOOKS = 5;
    private static final long PAUSE_NANOS = 40_000_000;

    /** /proc counts CPU time in hundredths of a second, whatever the kernel's own tick. */
    private static final long TICK_NANOS = 10_000_000;

    private static final int BUSY_PERCENT = 50;

    private Activities() {}

    /** Takes and gives values by rank. */
    static Map<Integer, RankActivity> sample(Map<Integer, Integer> pids) {
        long began = System.nanoTime();
        var before = new ProcessTable();
        var looks = new HashMap<Integer, List<RankActivity.State>>();
        var workers = new HashMap<Integer, ProcessStat>();
        pids.forEach((rank, pid) -> {
            ProcessStat worker = before.worker(pid);
            if (worker != null) {
                workers.put(rank, worker);
            }
        });
        for (int i = 0; i < LOOKS && !workers.isEmpty(); i++) {
            LockSupport.parkNanos(PAUSE_NANOS);
            workers.values().forEach(worker -> {
                ProcessStat now = ProcessStat.read(worker.pid());
                if (now != null) {
                    looks.computeIfAbsent(worker.pid(), _ -> new ArrayList<>()).add(ProcessTable.activity(now));
                }
            });
        }
        long elapsed = System.nanoTime() - began;
        var after = new ProcessTable();
        var activities = new TreeMap<Integer, RankActivity>();
        pids.forEach((rank, pid) -> {
            ProcessStat worker = after.worker(pid);
            if (worker != null) {
                int percent = (int) (Math.max(0, after.ticks(pid) - before.ticks(pid)) * TICK_NANOS * 100 / elapsed);
                List<RankActivity.State> seen =
                        looks.getOrDefault(worker.pid(), List.of(ProcessTable.activity(worker)));
                RankActivity.State usual =
                        Collections.max(seen, Comparator.comparing(state -> Collections.frequency(seen, state)));
                // The state is the main thread's, and other threads may do the work.
                boolean busy = usual == RankActivity.State.SLEEPING && percent >= BUSY_PERCENT;
                activities.put(rank, describe(worker, busy ? RankActivity.State.RUNNING : usual, percent));
            }
        });
        return activities;
    }

    static RankActivity describe(ProcessStat process, RankActivity.State state, int cpuPercent) {
        String waitsIn = Proc.text("/proc/" + process.pid() + "/wchan");
        return new RankActivity(
                process.pid(),
                process.name(),
                state,
                cpuPercent,
                waitsIn.equals("0") || state == RankActivity.State.RUNNING ? "" : waitsIn,
                process.hasMpi());
    }
}
