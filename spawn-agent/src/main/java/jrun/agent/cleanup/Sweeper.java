package jrun.agent.cleanup;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jrun.linux.Births;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;

/** What a {@link Watchdog} runs: ends the jobs whose marks it is given, and removes their files. */
public final class Sweeper {
    /** A process that SIGKILL has not ended by then is stuck in the kernel, and will die when it gets out. */
    public static final long KILL_MILLIS = 3000;

    private static final long PAUSE_MILLIS = 50;

    private Sweeper() {}

    public static void main(String[] words) throws InterruptedException {
        var marks = new ArrayList<>(Arrays.stream(words).map(Mark::parse).toList());
        for (Mark mark : marks) {
            mark.bearers(Births.EVER).forEach(process -> mark.askToEnd(process, Signals.TERM));
        }
        long began = System.nanoTime();
        while (true) {
            marks.removeIf(mark -> tryToFinish(mark, (System.nanoTime() - began) / 1_000_000));
            if (marks.isEmpty()) {
                return;
            }
            Thread.sleep(PAUSE_MILLIS);
        }
    }

    private static boolean tryToFinish(Mark mark, long millis) {
        List<ProcessStat> living = mark.bearers(Births.EVER);
        if (millis >= mark.graceMillis()) {
            living.forEach(process -> mark.signal(process, Signals.KILL));
        }
        if (!living.isEmpty() && millis < mark.graceMillis() + KILL_MILLIS) {
            return false;
        }
        Scratch.remove(mark);
        SharedMemory.removeLeftovers(mark.jobId(), List.of());
        return true;
    }
}
