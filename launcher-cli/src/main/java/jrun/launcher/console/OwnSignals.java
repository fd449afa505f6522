package jrun.launcher.console;

import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jrun.linux.Libc;
import jrun.linux.NativeBuffer;
import jrun.linux.Proc;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * This process's signals. bin/jrun blocks them before anything else runs, and the JVM is told to leave them alone, so
 * they wait until a thread asks for them. The JVM's own handlers would not do: they keep SIGQUIT for a thread dump, and
 * trip over a signal that comes while the JVM is starting.
 */
final class OwnSignals {
    /** The first line of bin/jrun has the same list, and SIGTTIN. */
    private static final int[] TAKEN = {
        Signals.HUP,
        Signals.INT,
        Signals.QUIT,
        Signals.ABRT,
        Signals.USR1,
        Signals.USR2,
        Signals.ALRM,
        Signals.TERM,
        Signals.CONT,
        Signals.TSTP,
        Signals.URG,
        Signals.XCPU,
        Signals.PROF,
        Signals.PWR
    };

    /** Linking a call to libc would cost a short job a third of its time, so for a second /proc is watched instead. */
    private static final int LOOKS = 50;

    private static final long LOOK_NANOS = 20_000_000;
    private static final int SIGSET_SIZE = 128;
    private static final int SIG_BLOCK = 0;
    private static final int SIG_UNBLOCK = 1;

    private final IntConsumer leave;
    private final Thread receiver = new Thread(this::receive, "signals");
    private volatile @Nullable IntConsumer handler;
    private volatile boolean waiting;
    private volatile boolean closed;

    OwnSignals(IntConsumer leave) {
        this.leave = leave;
        receiver.setDaemon(true);
        receiver.start();
    }

    /** A command that has been asked to end before it began does not begin. */
    void install(IntConsumer newHandler) {
        long pending = pending();
        for (int signal : TAKEN) {
            if ((pending & bit(signal)) != 0 && Signals.asksToEnd(signal)) {
                leave.accept(128 + signal);
            }
        }
        handler = newHandler;
    }

    /** By SIGTSTP, so that the shell says "Stopped" as it does for any program. */
    void stopThisProcess() {
        try (var stop = signalSet(bit(Signals.TSTP))) {
            Libc.call("raise", Signals.TSTP);
            Libc.call("pthread_sigmask", SIG_UNBLOCK, stop.address(), 0);
            Libc.call("pthread_sigmask", SIG_BLOCK, stop.address(), 0);
        }
        // With no shell to continue it, the kernel does not stop the process at all. Then the ranks must go on too.
        handle(Signals.CONT);
    }

    void close() {
        closed = true;
        if (waiting) {
            Libc.call("kill", Proc.pid(), Signals.URG);
        }
    }

    private void receive() {
        for (int look = 0; look < LOOKS; look++) {
            LockSupport.parkNanos(LOOK_NANOS);
            if (closed || pending() != 0) {
                break;
            }
        }
        if (closed) {
            return;
        }
        try (var set = signalSet(wanted(Proc.text("/proc/self/status")))) {
            waiting = true;
            while (!closed) {
                int signal = Libc.require("sigwaitinfo", set.address(), 0);
                if (!closed) {
                    // A handler may take seconds, and a second Ctrl-C must not wait for it.
                    Thread.ofPlatform().daemon().name("signal").start(() -> handle(signal));
                }
            }
        }
    }

    private void handle(int signal) {
        IntConsumer taker = handler;
        if (taker != null) {
            taker.accept(signal);
        } else if (signal == Signals.TSTP) {
            stopThisProcess();
        } else if (signal != Signals.CONT && signal != Signals.URG) {
            leave.accept(128 + signal);
        }
    }

    private static long pending() {
        String status = Proc.text("/proc/self/status");
        return Proc.signals(status, "ShdPnd:") & wanted(status);
    }

    /** nohup and a script's {@code &} have jrun ignore some signals. A blocked one is kept even so. */
    private static long wanted(String status) {
        long ignored = Proc.signals(status, "SigIgn:");
        long wanted = 0;
        for (int signal : TAKEN) {
            boolean mayBeIgnored = Signals.asksToEnd(signal) || signal == Signals.QUIT;
            wanted |= mayBeIgnored ? bit(signal) & ~ignored : bit(signal);
        }
        return wanted;
    }

    private static long bit(int signal) {
        return 1L << (signal - 1);
    }

    private static NativeBuffer signalSet(long bits) {
        var set = new NativeBuffer(SIGSET_SIZE);
        set.bytes().putLong(0, bits);
        return set;
    }
}
