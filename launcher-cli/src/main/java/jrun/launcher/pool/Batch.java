package jrun.launcher.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Gathers what the loop produces in one go, so that it travels as one message. */
final class Batch<T> {
    /** Keeps a batch of the largest items well below the largest frame. */
    private static final long MAX_BYTES = 1 << 20;

    private final Executor loop;
    private final Consumer<List<T>> send;
    private List<T> items = new ArrayList<>();
    private long bytes;

    Batch(Executor loop, Consumer<List<T>> send) {
        this.loop = loop;
        this.send = send;
    }

    /** {@code ownBytes} is the bulk that the item shares with no other. */
    void add(T item, int ownBytes) {
        if (items.isEmpty()) {
            loop.execute(this::flush);
        }
        items.add(item);
        bytes += ownBytes;
        if (bytes >= MAX_BYTES) {
            flush();
        }
    }

    private void flush() {
        if (!items.isEmpty()) {
            List<T> full = items;
            items = new ArrayList<>();
            bytes = 0;
            send.accept(full);
        }
    }
}
