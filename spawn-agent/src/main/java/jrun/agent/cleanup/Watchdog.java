package jrun.agent.cleanup;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jrun.linux.Child;
import jrun.linux.ChildAttributes;
import jrun.linux.Fd;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Ends the jobs of an agent that was killed. A shell, which costs far less than a second JVM, is told the tags of the
 * running jobs over a pipe. If the pipe closes while there are any, it becomes a {@link Sweeper}.
 */
public final class Watchdog {
    private static final String SCRIPT =
            "trap '' HUP INT TERM USR1 USR2; m=; while read -r line; do m=$line; done; [ -z \"$m\" ] || exec \"$1\" $m";

    private final Set<String> tags = new LinkedHashSet<>();
    private @Nullable Child shell;
    private int pipe = -1;

    /** Call before the job's first process starts. */
    public void guard(JobTag tag) {
        if (shell != null && shell.poll() != null) {
            Fd.close(pipe);
            shell = null;
        }
        if (shell == null) {
            shell = start();
        }
        tags.add(tag.word());
        tell();
    }

    public void forget(JobTag tag) {
        if (tags.remove(tag.word())) {
            tell();
        }
    }

    /** Lets the shell go, and waits until it has swept up any job that it still guards. */
    public void release() {
        if (shell != null) {
            if (tags.isEmpty()) {
                shell.signal(Signals.KILL);
            }
            Fd.close(pipe);
            shell.reap();
            shell = null;
        }
    }

    private Child start() {
        Fd.Pair ends = Fd.pipe();
        int nothing = Fd.openNull();
        try {
            // It keeps the agent's stderr, so an SSH login stays open until the sweep is over.
            Child child = Child.start(
                    "/bin/sh",
                    List.of("sh", "-c", SCRIPT, "jrun-watchdog", Installation.home() + "/libexec/jrun-sweep"),
                    Proc.environment(),
                    "/",
                    new int[] {ends.read(), nothing, 2},
                    withoutOuterTag());
            pipe = ends.write();
            return child;
        } catch (RuntimeException failure) {
            Fd.close(ends.write());
            throw failure;
        } finally {
            Fd.close(ends.read());
            Fd.close(nothing);
        }
    }

    /** If jrun itself runs as a rank, the sweep of that outer job must leave this watchdog to do its work. */
    private static ChildAttributes withoutOuterTag() {
        long hard = Limit.FILE_LOCKS.hard();
        return new ChildAttributes(null, null, List.of(new ChildAttributes.Bound(Limit.FILE_LOCKS, hard, hard)), null);
    }

    private void tell() {
        byte[] line = OsText.encode(String.join(" ", tags) + "\n");
        Fd.write(pipe, line, 0, line.length);
    }
}
