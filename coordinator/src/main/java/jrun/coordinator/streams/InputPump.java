package jrun.coordinator.streams;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import jrun.coordinator.loop.Loop;

/** Reads stdin or the files to preload on a thread of its own, one piece for each request. */
public final class InputPump {
    /** Gives the next bytes; none at the end. */
    public interface Source {
        byte[] read() throws IOException;
    }

    private final Semaphore requests = new Semaphore(0);
    private volatile boolean stopped;

    /** {@code onRead} gets no bytes at the end. */
    public InputPump(Source source, Consumer<byte[]> onRead, Consumer<IOException> onFailure) {
        Loop.background("input", () -> {
            try {
                for (requests.acquireUninterruptibly(); !stopped; requests.acquireUninterruptibly()) {
                    byte[] bytes = source.read();
                    onRead.accept(bytes);
                    if (bytes.length == 0) {
                        return;
                    }
                }
            } catch (IOException failure) {
                onFailure.accept(failure);
            }
        });
    }

    public void request() {
        requests.release();
    }

    public void stop() {
        stopped = true;
        requests.release();
    }
}
