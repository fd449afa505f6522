package jrun.agent.pmi;

import java.util.List;
import jrun.linux.EventLoop;
import jrun.pmi.node.Uplink;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/** One agent's PMI service, for all its jobs. Call it on the agent's loop. */
public final class NodePmi {
    private final EventLoop loop;

    public NodePmi(EventLoop loop) {
        this.loop = loop;
    }

    /** {@code programs} are indexed as in the spec, and null where this node has no rank of one. */
    public JobPmi open(JobSpec spec, List<@Nullable ResolvedProgram> programs, PmiOwner owner) {
        return open(spec, owner);
    }

    /** Whether this is a process that a PMI service has started, and will reap. */
    public static boolean owns(int pid) {
        return false;
    }

    public JobPmi open(JobSpec spec, PmiOwner owner) {
        return new WireService(loop, spec, new Uplink(spec, owner));
    }

    public void close() {
        // Each job releases its own descriptors.
    }
}
