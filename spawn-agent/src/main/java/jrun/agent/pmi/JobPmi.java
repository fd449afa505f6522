package jrun.agent.pmi;

import java.util.Map;
import jrun.protocol.PmiMessage;

/** The PMI service of one job on this node. Call it on the agent's loop. */
public interface JobPmi {
    /**
     * Gets ready for a rank that is about to start. Adds the variables that it needs, removes those that would mislead
     * it, and gives the descriptor that it inherits, or -1. The caller closes that descriptor.
     */
    int connect(int rank, Map<String, String> environment);

    /** The rank's process has ended: deals with whatever it sent last, so that this is reported before its exit. */
    void exited(int rank, boolean succeeded);

    /** How long ago the rank's connection closed, if that was a sign of its end, and otherwise 0. */
    long nanosSinceHangUp(int rank);

    void deliver(PmiMessage message);

    /** The published keys that this node knows, for {@code jrun status --kvs}. */
    Map<String, String> keys();

    /** Releases everything, and then runs {@code closed}. No rank is running, and some may never have started. */
    void close(Runnable closed);
}
