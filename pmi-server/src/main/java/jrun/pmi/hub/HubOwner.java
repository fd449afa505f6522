package jrun.pmi.hub;

import jrun.protocol.PmiMessage;

/** What the hub asks of the coordinator. */
public interface HubOwner {
    /** {@code node} is an index in that world's layout. Messages for a node that is done with it are dropped. */
    void send(int world, int node, PmiMessage message);

    /** Starts a child world. The hub hears {@code opened} and then {@code spawned}; a failure ends the whole job. */
    void spawn(SpawnRequest request);

    /** Ends the job because of what this rank, or with -1 the world as a whole, has done. */
    void fail(int world, int rank, String reason);

    /** Tells the user what this rank does, and lets it go on. */
    void warn(int world, int rank, String text);

    /** A PMI command and its answer, for {@code --verbose} and {@code --trace}. */
    void traced(int world, int rank, String command);
}
