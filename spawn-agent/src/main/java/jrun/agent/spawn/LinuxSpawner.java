package jrun.agent.spawn;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jrun.agent.cleanup.JobTag;
import jrun.agent.cleanup.Watchdog;
import jrun.linux.Child;
import jrun.linux.ChildAttributes;
import jrun.linux.ChildProcess;
import jrun.linux.Libc;
import jrun.linux.Limit;
import jrun.linux.SystemCallException;
import jrun.protocol.JobSpec;

/** Starts real processes, and keeps a {@link Watchdog} over them. */
public final class LinuxSpawner implements Spawner {
    private static final int ENOEXEC = 8;

    private final Watchdog watchdog = new Watchdog();

    @Override
    public ResolvedProgram resolve(JobSpec.Program program, NodeLogin login, boolean loginWins) {
        return Programs.resolve(program, login, loginWins);
    }

    @Override
    public ChildProcess start(ResolvedProgram program, ChildAttributes attributes, int[] descriptors) {
        String path = program.path();
        List<String> argv = program.command();
        while (true) {
            try {
                return Child.start(path, argv, program.environment(), program.directory(), descriptors, attributes);
            } catch (SystemCallException failure) {
                if (failure.errno() == ENOEXEC && path.equals(program.path()) && isText(path)) {
                    // A script with no #! line is a shell script, as it is to a shell.
                    argv = new ArrayList<>(argv);
                    argv.set(0, path);
                    argv.addFirst("sh");
                    path = "/bin/sh";
                } else if (failure.errno() != Libc.EAGAIN || !raiseProcessLimit()) {
                    throw failure;
                }
            }
        }
    }

    @Override
    public void guard(JobTag tag) {
        watchdog.guard(tag);
    }

    @Override
    public void forget(JobTag tag) {
        watchdog.forget(tag);
    }

    @Override
    public void close() {
        watchdog.release();
    }

    private static boolean raiseProcessLimit() {
        return Limit.PROCESSES.setSoft(Limit.UNLIMITED) != Limit.PROCESSES.hard();
    }

    private static boolean isText(String path) {
        try (var in = new FileInputStream(path)) {
            byte[] head = in.readNBytes(80);
            Arrays.sort(head);
            return Arrays.binarySearch(head, (byte) 0) < 0;
        } catch (IOException unreadable) {
            return false;
        }
    }
}
