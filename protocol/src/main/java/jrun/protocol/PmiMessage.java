package jrun.protocol;

/** What a node's PMI server and the job's hub tell each other. */
public sealed interface PmiMessage {
    /** Upwards, every rank of the node is in the barrier and has put this; downwards, all nodes' data. */
    record Barrier(byte[] data) implements PmiMessage {}
}
