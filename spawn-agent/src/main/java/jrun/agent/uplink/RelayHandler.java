package jrun.agent.uplink;

import jrun.protocol.ToAgent;

/** Work that an agent's process does beside running ranks, which is relaying for other agents. */
public interface RelayHandler {
    /** Sees each message first, on the agent's loop, and says whether it has dealt with it. */
    boolean takes(ToAgent message);

    /** The agent has ended its jobs. This may block. */
    default void close() {}
}
