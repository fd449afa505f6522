package jrun.coordinator.pool;

import java.util.List;
import java.util.function.Supplier;
import jrun.linux.TcpTable;
import jrun.model.hosts.Agent;
import jrun.protocol.ToAgent;

/** A direct connection to one agent. No method blocks. */
interface Link {
    void send(ToAgent message);

    void close();

    /** Sends a heartbeat if the link crosses a network, and returns whether the agent's host is unreachable. */
    default boolean beat(Supplier<List<TcpTable.Entry>> table) {
        return false;
    }

    Agent.Route route();
}
