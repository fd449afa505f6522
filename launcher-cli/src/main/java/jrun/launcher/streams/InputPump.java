package jrun.launcher.streams;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jrun.launcher.caller.Console;

/** Reads the caller's stdin for the ranks that take it, staying only a window ahead of the slowest node. */
public final class InputPump implements Runnable {
    private static final int WINDOW = 2 << 20;

    private final Console console;
    private final BiConsumer<Integer, byte[]> send;
    private final Consumer<IOException> onFailure;
    private final Map<Integer, Integer> untaken = new HashMap<>();

    /** {@code send} gets an agent and bytes; no bytes mark the end. */
    public InputPump(
            Console console, List<Integer> agents, BiConsumer<Integer, byte[]> send, Consumer<IOException> onFailure) {
        this.console = console;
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
                byte[] bytes = console.read();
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
        while (untaken.values().stream().anyMatch(bytes -> bytes >= WINDOW)) {
            wait();
        }
        return !untaken.isEmpty();
    }

    private synchronized void distribute(byte[] bytes) {
        untaken.replaceAll((agent, before) -> before + bytes.length);
        untaken.keySet().forEach(agent -> send.accept(agent, bytes));
    }
}
