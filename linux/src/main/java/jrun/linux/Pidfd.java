package jrun.linux;

/** Descriptors that stand for one process, whoever gets its pid later. They turn readable when it ends. */
public final class Pidfd {
    // System calls from Linux 5.1 on have one number on every architecture.
    private static final int SEND_SIGNAL = 424;
    private static final int OPEN = 434;

    private Pidfd() {}

    /** Gives the descriptor, or -errno. */
    public static int open(int pid) {
        return Libc.call("syscall", OPEN, pid, 0);
    }

    public static void signal(int pidfd, int signal) {
        Libc.call("syscall", SEND_SIGNAL, pidfd, signal, 0, 0);
    }
}
