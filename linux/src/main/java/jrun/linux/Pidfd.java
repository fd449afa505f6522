package jrun.linux;

import java.util.function.BooleanSupplier;

/** Descriptors that stand for one process, whoever gets its pid later. They turn readable when it ends. */
public final class Pidfd {
    // System calls from Linux 5.1 on have one number on every architecture.
    private static final int SEND_SIGNAL = 424;
    private static final int OPEN = 434;

    private Pidfd() {}

    /** Gives the descriptor, or -errno. */
    static int open(int pid) {
        return Libc.call("syscall", OPEN, pid, 0);
    }

    /** Signals a process that is not a child, if it is still the one meant. Without pidfds that is a short race. */
    public static void signalIf(int pid, BooleanSupplier isMeant, int signal) {
        int pidfd = open(pid);
        boolean meant = isMeant.getAsBoolean();
        if (meant && pidfd >= 0) {
            Libc.call("syscall", SEND_SIGNAL, pidfd, signal, 0, 0);
        } else if (meant) {
            Libc.call("kill", pid, signal);
        }
        Fd.close(pidfd);
    }
}
