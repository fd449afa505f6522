package jrun.model.lifecycle;

import java.util.ArrayList;
import java.util.List;
import jrun.model.hosts.Agent;

/** The ranks of one world on one node. */
final class NodeAssignment {
    enum Stage {
        PREPARING,
        PREPARED,
        STARTED,
        DONE
    }

    final int node;
    final String host;
    final Agent agent;
    final List<Integer> ranks = new ArrayList<>();
    Stage stage = Stage.PREPARING;

    private long clockOffset;
    private boolean clockKnown;

    NodeAssignment(int node, String host, Agent agent) {
        this.node = node;
        this.host = host;
        this.agent = agent;
    }

    /**
     * Turns a time on the agent's clock into one on ours. The message that was fastest on its way gives the best offset
     * between the two.
     */
    long onOurClock(long agentNanos, long receivedNanos) {
        long offset = receivedNanos - agentNanos;
        if (!clockKnown || offset - clockOffset < 0) {
            clockOffset = offset;
            clockKnown = true;
        }
        return agentNanos + clockOffset;
    }
}
