package jrun.coordinator.streams;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Sends stdin or preloaded files to nodes, staying only a window ahead of the slowest. */
public final class InputPump implements Runnable {
    /** Gives the next bytes; none at the end. */
    public interface Source {
        byte[] read() throws IOException;
    }

    /** Each node's bytes are sealed apart, so the windows add up in memory. */
    private static final int ALL_NODES_WINDOW = 64 << 20;

    private final int window;
    private final Source source;
    private final BiConsumer<List<Integer>, byte[]> send;
    private final Consumer<IOException> onFailure;
    private final Map<Integer, Integer> untaken = new HashMap<>();

    /** {@code send} gets agents and bytes; no bytes mark the end. */
    public InputPump(
            Source source,
            List<Integer> agents,
            BiConsumer<List<Integer>, byte[]> send,
            Consumer<IOException> onFailure) {
        this.source = source;
        window = Math.min(ALL_NODES_WINDOW / agents.size(), 1 << 20);
        this.send = send;
        this.onFailure = onFailure;
        agents.forEach(agent -> untaken.put(agent, 0));
    }

    /** A negative count says that nobody on that node reads any more. */
    public synchronized void taken(int agent, int bytes) {
        untaken.computeIfPresent(agent, (key, before) -> bytes < 0 ? null : before - bytes);
        notifyAll();
    }

    public synchronized void stop() {
        untaken.clear();
        notifyAll();
    }

    @Override
    public void run() {
        try {
            while (awaitRoom()) {
                byte[] bytes = source.read();
                distribute(bytes);
                if (bytes.length == 0) {
                    return;
                }
            }
        } catch (IOException failure) {
            onFailure.accept(failure);
        } catch (InterruptedException unused) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean awaitRoom() throws InterruptedException {
        while (untaken.values().stream().anyMatch(bytes -> bytes >= window)) {
            wait();
        }
        return !untaken.isEmpty();
    }

    private synchronized void distribute(byte[] bytes) {
        untaken.replaceAll((agent, before) -> before + bytes.length);
        send.accept(List.copyOf(untaken.keySet()), bytes);
    }
}
