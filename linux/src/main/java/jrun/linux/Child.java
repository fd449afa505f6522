package jrun.linux;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A child process in a session of its own: it has no terminal, and its group can be signalled as one. The pid stays
 * reserved until {@link #reap}, so a signal never reaches a stranger.
 */
public final class Child {
    /** Where a child finds its fourth descriptor. Scripts use 3 to 9, and bash takes its own from 10 up and 63 down. */
    public static final int EXTRA_DESCRIPTOR = 23;

    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
    private static final int P_PID = 1;
    private static final int WNOHANG = 1;
    private static final int WEXITED = 4;
    private static final int WNOWAIT = 0x01000000;
    private static final int CLD_EXITED = 1;
    private static final int SIGSET_SIZE = 128;
    // Larger than posix_spawnattr_t and posix_spawn_file_actions_t, whose layouts are private.
    private static final int OPAQUE_SIZE = 512;

    private final int pid;
    private boolean reaped;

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
        return start(path, argv, environment, directory, descriptors, () -> () -> {});
    }

    /**
     * posix_spawn cannot set limits or a umask, so the child has to inherit them. {@code inherit} sets them on this
     * process for the moment of the start, and gives back what undoes that.
     */
    public static Child start(
            String path,
            List<String> argv,
            Map<String, String> environment,
            String directory,
            int[] descriptors,
            Supplier<Runnable> inherit) {
        var variables = new ArrayList<String>();
        environment.forEach((name, value) -> variables.add(name + "=" + value));
        try (var file = NativeBuffer.string(path);
                var words = NativeBuffer.strings(argv);
                var envp = NativeBuffer.strings(variables);
                var cwd = NativeBuffer.string(directory);
                var actions = new NativeBuffer(OPAQUE_SIZE);
                var attributes = sessionWithDefaultSignals();
                var pid = new NativeBuffer(4)) {
            Libc.call("posix_spawn_file_actions_init", actions.address());
            try {
                for (int i = 0; i < descriptors.length; i++) {
                    spawnCall("posix_spawn_file_actions_adddup2", actions.address(), descriptors[i], i);
                }
                spawnCall("posix_spawn_file_actions_addclosefrom_np", actions.address(), descriptors.length);
                if (descriptors.length > 3) {
                    spawnCall("posix_spawn_file_actions_adddup2", actions.address(), 3, EXTRA_DESCRIPTOR);
                    spawnCall("posix_spawn_file_actions_addclose", actions.address(), 3);
                }
                spawnCall("posix_spawn_file_actions_addchdir_np", actions.address(), cwd.address());
                synchronized (Child.class) {
                    Runnable undo = inherit.get();
                    try {
                        spawnCall(
                                "posix_spawn",
                                pid.address(),
                                file.address(),
                                actions.address(),
                                attributes.address(),
                                words.address(),
                                envp.address());
                    } finally {
                        undo.run();
                    }
                }
            } finally {
                Libc.call("posix_spawn_file_actions_destroy", actions.address());
            }
            return new Child(pid.bytes().getInt(0));
        }
    }

    public int pid() {
        return pid;
    }

    /** Signals the child and whatever has stayed in its process group. */
    public synchronized void signal(int signal) {
        if (!reaped) {
            Libc.call("kill", -pid, signal);
        }
    }

    /** Whether the child has ended, so that {@link #await} will not block. */
    public boolean hasEnded() {
        try (var info = new NativeBuffer(128)) {
            Libc.require("waitid", P_PID, pid, info.address(), WEXITED | WNOWAIT | WNOHANG);
            return info.bytes().getInt(16) != 0;
        }
    }

    /** Waits for the child to end, and leaves it unreaped. */
    public ExitStatus await() {
        try (var info = new NativeBuffer(128)) {
            Libc.require("waitid", P_PID, pid, info.address(), WEXITED | WNOWAIT);
            int status = info.bytes().getInt(24);
            return info.bytes().getInt(8) == CLD_EXITED ? new ExitStatus(status, 0) : new ExitStatus(0, status);
        }
    }

    /** Gives up the pid. Blocks if the child has not ended. */
    public synchronized void reap() {
        if (!reaped) {
            reaped = true;
            Libc.call("waitpid", pid, 0, 0);
        }
    }

    private static NativeBuffer sessionWithDefaultSignals() {
        var attributes = new NativeBuffer(OPAQUE_SIZE);
        try (var signals = new NativeBuffer(SIGSET_SIZE)) {
            Libc.call("posix_spawnattr_init", attributes.address());
            Libc.call("posix_spawnattr_setsigmask", attributes.address(), signals.address());
            // Not sigfillset: it leaves out glibc's own two signals, which posix_spawn then sets to "ignore".
            signals.bytes().putLong(0, -1L);
            Libc.call("posix_spawnattr_setsigdefault", attributes.address(), signals.address());
            Libc.call("posix_spawnattr_setflags", attributes.address(), SETSIGDEF | SETSIGMASK | SETSID);
        }
        return attributes;
    }

    /** The posix_spawn family returns its error number. */
    private static void spawnCall(String name, long... arguments) {
        int error = Libc.call(name, arguments);
        if (error != 0) {
            throw new SystemCallException(name, error);
        }
    }
}
