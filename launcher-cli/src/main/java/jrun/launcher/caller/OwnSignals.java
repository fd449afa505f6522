package jrun.launcher.caller;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jrun.linux.Libc;
import jrun.linux.Signals;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** This process's signals. Whatever their handler does, a signal that asks jrun to end cannot be left waiting. */
final class OwnSignals implements SignalHandler {
    private static final String[] HANDLED = {"INT", "TERM", "HUP", "USR1", "USR2", "TSTP", "CONT"};
    private static final long STUCK_NANOS = 3_000_000_000L;

    private final AtomicInteger requestsToEnd = new AtomicInteger();
    private volatile long writes;
    private volatile boolean writing;
    private volatile IntConsumer handler = signal -> {};

    void install(IntConsumer newHandler) {
        handler = newHandler;
        for (String name : HANDLED) {
            Signal.handle(new Signal(name), this);
        }
    }

    /** With SIGTTIN ignored, reading the terminal from the background fails instead of stopping the process. */
    void ignoreBackgroundReads() {
        Signal.handle(new Signal("TTIN"), SignalHandler.SIG_IGN);
    }

    /** By SIGTSTP, so that the shell says "Stopped" as it does for any program. */
    void stopThisProcess() {
        var stop = new Signal("TSTP");
        Signal.handle(stop, SignalHandler.SIG_DFL);
        Libc.call("raise", Signals.TSTP);
        Signal.handle(stop, this);
        // With no shell to continue it, the kernel does not stop the process at all. Then the ranks must go on too.
        handler.accept(Signals.CONT);
    }

    synchronized void writing(boolean begins) {
        writing = begins;
        writes++;
    }

    @Override
    public void handle(Signal signal) {
        int number = signal.getNumber();
        boolean asksToEnd = number == Signals.INT || number == Signals.TERM || number == Signals.HUP;
        int requests = asksToEnd ? requestsToEnd.incrementAndGet() : 0;
        handler.accept(number);
        // Agents end the ranks of a jrun that is gone, so leaving is safe when the reader of the output is stuck.
        while (requests == 1) {
            long before = writes;
            LockSupport.parkNanos(STUCK_NANOS);
            if (writing && writes == before) {
                Runtime.getRuntime().halt(128 + number);
            }
        }
    }
}
