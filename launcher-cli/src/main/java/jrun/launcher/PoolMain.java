package jrun.launcher;

import java.io.IOException;
import java.util.List;
import jrun.coordinator.resident.ResidentPool;
import jrun.launcher.command.PoolCommands;
import jrun.linux.Fd;
import jrun.linux.Libc;
import jrun.linux.Limit;

/** The resident coordinator's process. */
public final class PoolMain {
    private PoolMain() {}

    public static void main(String[] arguments) throws InterruptedException {
        try {
            // The soft limits of `jrun up` must not bind the work that the pool does for other callers.
            for (Limit limit : List.of(Limit.OPEN_FILES, Limit.PROCESSES, Limit.FILE_SIZE, Limit.CPU_TIME)) {
                limit.setSoft(Limit.UNLIMITED);
            }
            var pool = new ResidentPool(new PoolCommands());
            int nothing = Fd.openNull();
            Libc.call("dup2", nothing, 1);
            Libc.call("dup2", nothing, 2);
            Fd.close(nothing);
            pool.liveUntilUnwanted();
        } catch (IOException failure) {
            System.err.println(failure.getMessage());
        }
        Runtime.getRuntime().halt(0);
    }
}
