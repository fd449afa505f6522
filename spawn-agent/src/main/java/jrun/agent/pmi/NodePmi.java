package jrun.agent.pmi;

import jrun.linux.EventLoop;
import jrun.protocol.JobSpec;

/** One agent's PMI service, for all its jobs. Call it on the agent's loop. */
public final class NodePmi {
    private final EventLoop loop;

    public NodePmi(EventLoop loop) {
        this.loop = loop;
    }

    public JobPmi open(JobSpec spec, PmiOwner owner) {
        return new EveryProtocol(loop, spec, owner);
    }

    public void close() {
        // Each job releases its own descriptors.
    }
}
