package jrun.protocol.wire;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Collects the messages of one turn of an event loop, so that they are sent in one frame. */
public final class Batch<T> {
    /** Past this, sending together saves nothing more. */
    private static final long MAX_BYTES = 128 << 10;

    private final Executor loop;
    private final Consumer<List<T>> send;
    private List<T> items = new ArrayList<>();
    private long bytes;

    public Batch(Executor loop, Consumer<List<T>> send) {
        this.loop = loop;
        this.send = send;
    }

    /** {@code ownBytes} is the bulk that the item shares with no other. */
    public void add(T item, int ownBytes) {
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
