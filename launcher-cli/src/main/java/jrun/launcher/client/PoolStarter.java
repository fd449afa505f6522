package jrun.launcher.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.resident.PoolHosts;
import jrun.linux.Child;
import jrun.linux.Fd;
import jrun.linux.FdStreams;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.linux.PrivateDirectory;

/** Starts and ends this user's resident pool. */
public final class PoolStarter {
    private static final long DOWN_MILLIS = 30_000;

    private PoolStarter() {}

    /** Makes sure that a pool that would serve this process is up. Commands that race for it get the same one. */
    public static void ensure(Map<String, String> environment) throws IOException {
        Path lock = PrivateDirectory.forSockets().create().resolve("lock");
        try (var file = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            // Released when the file closes.
            file.lock();
            if (!Client.findsPool()) {
                start(environment);
            }
        }
    }

    /** Ends the pools of the caller's allocation, of any build and from any cgroup, as an epilog has to. */
    public static boolean down(Map<String, String> environment) {
        PoolHosts.removeDead(Scheduler.allocationId(environment));
        byte[] allocation = OsText.encode(Scheduler.allocationId(environment));
        return !SocketRegistry.askAll(SocketRegistry.POOL, ControlConnection.DOWN, allocation, DOWN_MILLIS)
                .contains(null);
    }

    /**
     * The pool gets none of the caller's descriptors. It closes its stdout when it listens, after writing any error.
     */
    private static void start(Map<String, String> environment) throws IOException {
        String script = Installation.home() + "/libexec/jrun-pool";
        Fd.Pair pipe = Fd.pipe();
        int nothing = Fd.openNull();
        Child.start(script, List.of(script), environment, "/", nothing, pipe.write(), pipe.write());
        Fd.close(pipe.write());
        Fd.close(nothing);
        try (InputStream answer = FdStreams.input(pipe.read())) {
            String error = OsText.decode(answer.readAllBytes());
            if (!Client.findsPool()) {
                throw new IOException(error.isBlank() ? "its coordinator did not start" : error);
            }
        }
    }
}
