package jrun.coordinator.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.coordinator.loop.Loop;
import jrun.linux.TcpTable;
import jrun.protocol.wire.Liveness;

/** Sends heartbeats to the agents that are connected directly, and reports those whose hosts no longer answer. */
record Heartbeats(Loop loop, long lostMillis, Supplier<List<AgentEntry.Direct>> agents, Consumer<PoolEvent> pool) {
    void schedule() {
        loop.after(Liveness.intervalMillis(lostMillis), this::beat);
    }

    private void beat() {
        var table = new ArrayList<TcpTable.Entry>();
        for (AgentEntry.Direct direct : agents.get()) {
            if (direct.link().beat(() -> readOnce(table))) {
                String why = "it is cut off: nothing sent to it was acknowledged within --lost-timeout ("
                        + lostMillis / 1000.0 + " s)";
                pool.accept(new PoolEvent.Unreachable(direct.agent().number(), why));
            }
        }
        schedule();
    }

    private static List<TcpTable.Entry> readOnce(List<TcpTable.Entry> table) {
        if (table.isEmpty()) {
            table.addAll(TcpTable.read());
        }
        return table;
    }
}
