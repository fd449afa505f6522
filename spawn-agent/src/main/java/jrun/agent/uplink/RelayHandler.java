package jrun.agent.uplink;

import jrun.protocol.ToAgent;

/** Takes the messages for the relay, in an agent that also starts other agents and forwards their traffic. */
public interface RelayHandler {
    /** Sees each message first, on the agent's loop, and says whether it has dealt with it. */
    boolean takes(ToAgent message);

    /** The agent has ended its jobs. This may block. */
    default void close() {}
}
