package jrun.coordinator.pool;

import java.util.List;
import java.util.function.Supplier;
import jrun.linux.TcpTable;
import jrun.protocol.ToAgent;

/** The way to one agent. No method blocks. */
interface Link {
    void send(ToAgent message);

    void close();

    /** Sends a heartbeat if this process is the one to watch the agent, and says whether the agent is cut off. */
    default boolean beat(Supplier<List<TcpTable.Entry>> table) {
        return false;
    }

    /** For people: "by TCP". */
    String route();
}
