package jrun.linux;

import org.jspecify.annotations.Nullable;

/** A child that a loop watches. It leads a session and a process group. */
public interface ChildProcess {
    int pid();

    /** Signals the child and whatever has stayed in its process group, unless it has been reaped. */
    void signal(int signal);

    /** How it ended, or null if it still runs. A child that has ended is reaped. */
    @Nullable
    ExitStatus poll();

    /** Has the loop run a task once, when the child has ended. */
    void watch(EventLoop loop, Runnable onEnd);
}
