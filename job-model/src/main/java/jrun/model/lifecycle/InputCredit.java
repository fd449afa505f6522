package jrun.model.lifecycle;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.protocol.ToAgent;

/** Sends one input to the nodes that read it, staying only a window ahead of the slowest. */
final class InputCredit {
    /** Each node's bytes are sealed apart, so the windows add up in memory. */
    private static final int ALL_NODES_WINDOW = 64 << 20;

    /** With two, the next piece is read while one is being sent. */
    private static final int READS_AHEAD = 2;

    final InputSource source;
    final int world;
    private final Consumer<Effect> effects;
    private final int window;
    private final Map<Integer, Integer> untaken = new LinkedHashMap<>();
    private int fullWindows;
    private int reads;

    InputCredit(InputSource source, int world, List<Integer> agents, Consumer<Effect> effects) {
        this.source = source;
        this.world = world;
        this.effects = effects;
        window = Math.min(ALL_NODES_WINDOW / agents.size(), 1 << 20);
        agents.forEach(agent -> untaken.put(agent, 0));
        readIfRoom();
    }

    /** No bytes mark the end. */
    void read(byte[] bytes) {
        reads--;
        var message = new ToAgent.ForWorld(
                world, source == InputSource.STDIN ? new ToAgent.Input(bytes) : new ToAgent.Preload(bytes));
        for (int agent : List.copyOf(untaken.keySet())) {
            effects.accept(new Effect.Send(agent, message));
            change(agent, bytes.length);
        }
        if (bytes.length == 0) {
            untaken.clear();
        }
        readIfRoom();
    }

    void taken(int agent, int bytes) {
        change(agent, -bytes);
        readIfRoom();
    }

    /** Nobody on that node reads any more, so it must not hold up the others. */
    void drop(int agent) {
        change(agent, -untaken.getOrDefault(agent, 0));
        untaken.remove(agent);
        readIfRoom();
    }

    private void change(int agent, int bytes) {
        Integer before = untaken.get(agent);
        if (before != null) {
            untaken.put(agent, before + bytes);
            fullWindows += (before + bytes >= window ? 1 : 0) - (before >= window ? 1 : 0);
        }
    }

    private void readIfRoom() {
        while (reads < READS_AHEAD && fullWindows == 0 && !untaken.isEmpty()) {
            reads++;
            effects.accept(new Effect.Read(source));
        }
    }
}
