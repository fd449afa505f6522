package jrun.agent.cleanup;

import java.util.Arrays;
import java.util.List;
import jrun.linux.Births;

/** What a {@link Watchdog} runs: kills the jobs whose marks it is given, and removes their files. */
public final class Sweeper {
    /** A process that SIGKILL has not ended by then is stuck in the kernel, and will die when it gets out. */
    public static final int ROUNDS = 300;

    public static final long PAUSE_MILLIS = 10;

    private Sweeper() {}

    public static void main(String[] words) throws InterruptedException {
        List<Mark> marks = Arrays.stream(words).map(Mark::parse).toList();
        for (int round = 0; round < ROUNDS; round++) {
            if (marks.stream()
                    .filter(mark -> mark.killBearers(Births.EVER))
                    .toList()
                    .isEmpty()) {
                break;
            }
            Thread.sleep(PAUSE_MILLIS);
        }
        for (Mark mark : marks) {
            Scratch.remove(mark);
            SharedMemory.removeLeftovers(mark.jobName(), List.of());
        }
    }
}
