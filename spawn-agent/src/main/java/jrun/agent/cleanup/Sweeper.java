package jrun.agent.cleanup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jrun.linux.PidRange;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;

/** What a {@link Watchdog} runs: ends the jobs whose tags it is given, and removes their files. */
public final class Sweeper {
    /** A process that SIGKILL has not ended by then is stuck in the kernel, and will die when it gets out. */
    public static final long KILL_MILLIS = 3000;

    private static final long PAUSE_MILLIS = 50;

    private Sweeper() {}

    public static void main(String[] words) throws InterruptedException {
        var tags = new ArrayList<>(Arrays.stream(words).map(JobTag::parse).toList());
        for (JobTag tag : tags) {
            tag.processes(PidRange.EVER).forEach(process -> tag.askToEnd(process, Signals.TERM));
        }
        long began = System.nanoTime();
        while (true) {
            tags.removeIf(tag -> tryToFinish(tag, (System.nanoTime() - began) / 1_000_000));
            if (tags.isEmpty()) {
                return;
            }
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private static boolean tryToFinish(JobTag tag, long millis) {
        List<ProcessStat> living = tag.processes(PidRange.EVER);
        if (millis >= tag.graceMillis()) {
            living.forEach(process -> tag.signal(process, Signals.KILL));
        }
        if (!living.isEmpty() && millis < tag.graceMillis() + KILL_MILLIS) {
            return false;
        }
        Scratch.remove(tag);
        SharedMemory.removeLeftovers(tag.jobId(), List.of());
        return true;
    }
}
