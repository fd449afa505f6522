package jrun.linux;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A child process in a session of its own: it has no terminal, and its group can be signalled as one. The pid stays
 * reserved until {@link #reap}, so a signal never reaches a stranger.
 */
public final class Child implements ChildProcess {
    /** Where a child finds its fourth descriptor. Scripts use 3 to 9, and bash takes its own from 10 up and 63 down. */
    public static final int EXTRA_DESCRIPTOR = 23;

    private static final int P_PID = 1;
    private static final int WNOHANG = 1;
    private static final int WEXITED = 4;
    private static final int WNOWAIT = 0x01000000;
    private static final int CLD_EXITED = 1;
    private static final int WAITER_STACK = 256 << 10;

    private final int pid;
    private boolean reaped;
    private @Nullable ExitStatus polled;

    private Child(int pid) {
        this.pid = pid;
    }

    /**
     * Starts a program with default signal dispositions and only these descriptors: its stdin, stdout and stderr, and
     * perhaps an {@link #EXTRA_DESCRIPTOR}. A descriptor below its own index would have been overwritten, so none may
     * be.
     */
    public static Child start(
            String path, List<String> argv, Map<String, String> environment, String directory, int... descriptors) {
        return start(path, argv, environment, directory, descriptors, ChildAttributes.INHERITED);
    }

    public static Child start(
            String path,
            List<String> argv,
            Map<String, String> environment,
            String directory,
            int[] descriptors,
            ChildAttributes attributes) {
        try (var setup = new ChildSetup()) {
            return new Child(setup.start(path, argv, environment, directory, descriptors, attributes));
        }
    }

    @Override
    public int pid() {
        return pid;
    }

    @Override
    public synchronized void signal(int signal) {
        if (!reaped) {
            Libc.call("kill", -pid, signal);
        }
    }

    @Override
    public synchronized @Nullable ExitStatus poll() {
        if (!reaped) {
            polled = waitFor(WNOHANG);
            reaped = polled != null;
        }
        return polled;
    }

    /** Before Linux 5.3 there are no pidfds, and a thread waits instead. */
    @Override
    public void watch(EventLoop loop, Runnable onEnd) {
        int pidfd = Pidfd.open(pid);
        if (pidfd < 0) {
            Runnable report = loop.inherit(onEnd);
            Thread.ofPlatform().daemon().name("child").stackSize(WAITER_STACK).start(() -> {
                waitFor(WNOWAIT);
                loop.execute(report);
            });
            return;
        }
        loop.onReadable(pidfd, () -> {
            if (poll() != null) {
                loop.close(pidfd);
                onEnd.run();
            }
        });
    }

    /** Waits for the child to end, and leaves it unreaped. */
    public ExitStatus await() {
        return Objects.requireNonNull(waitFor(WNOWAIT));
    }

    /** Gives up the pid. Blocks if the child has not ended. */
    public synchronized void reap() {
        if (!reaped) {
            reaped = true;
            Libc.call("waitpid", pid, 0, 0);
        }
    }

    /** Null if it still runs, or has been reaped meanwhile. */
    private @Nullable ExitStatus waitFor(int options) {
        try (var info = new NativeBuffer(128)) {
            if (Libc.call("waitid", P_PID, pid, info.address(), WEXITED | options) < 0
                    || info.bytes().getInt(16) == 0) {
                return null;
            }
            int status = info.bytes().getInt(24);
            return info.bytes().getInt(8) == CLD_EXITED ? new ExitStatus(status, 0) : new ExitStatus(0, status);
        }
    }
}
