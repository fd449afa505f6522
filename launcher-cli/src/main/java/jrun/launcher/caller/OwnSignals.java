package jrun.launcher.caller;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jrun.linux.Libc;
import jrun.linux.Signals;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** This process's signals. Whatever their handler does, a signal that asks jrun to end cannot be left waiting. */
final class OwnSignals implements SignalHandler {
    private static final String[] HANDLED = {"INT", "TERM", "HUP", "USR1", "USR2", "TSTP", "CONT"};
    private static final long STUCK_NANOS = 2_000_000_000L;

    private final AtomicBoolean askedToEnd = new AtomicBoolean();
    private final IntConsumer leave;
    private volatile long writes;
    private volatile boolean writing;
    private volatile IntConsumer handler = signal -> {};

    OwnSignals(IntConsumer leave) {
        this.leave = leave;
    }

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
        boolean first = asksToEnd && !askedToEnd.getAndSet(true);
        handler.accept(number);
        // Agents end the ranks of a jrun that is gone, so leaving is safe when the reader of the output is stuck.
        while (first) {
            long before = writes;
            LockSupport.parkNanos(STUCK_NANOS);
            if (writing && writes == before) {
                leave.accept(128 + number);
            }
        }
    }
}
