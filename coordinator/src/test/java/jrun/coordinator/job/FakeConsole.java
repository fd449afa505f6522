package jrun.coordinator.job;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jrun.coordinator.streams.Console;
import jrun.linux.OsText;

/** A caller with some input, who may be slow to read. */
final class FakeConsole implements Console {
    final ByteArrayOutputStream out = new ByteArrayOutputStream();
    final ByteArrayOutputStream err = new ByteArrayOutputStream();
    final CompletableFuture<Void> reading = new CompletableFuture<>();
    private final long pauseNanos;
    volatile int input;

    FakeConsole(int input, long pauseNanos) {
        this.input = input;
        this.pauseNanos = pauseNanos;
    }

    @Override
    public void write(boolean toStderr, byte[] bytes) {
        reading.join();
        LockSupport.parkNanos(pauseNanos);
        (toStderr ? err : out).writeBytes(bytes);
    }

    @Override
    public byte[] read() {
        int count = Math.min(input, 100_000);
        input -= count;
        return new byte[count];
    }

    @Override
    public void tell(String text) {
        err.writeBytes(OsText.encode(text));
    }

    @Override
    public void tellPastStuckOutput(String text) {
        tell(text);
    }

    @Override
    public void sync() {}

    @Override
    public void onSignal(IntConsumer handler) {}

    @Override
    public void suspend() {}
}
