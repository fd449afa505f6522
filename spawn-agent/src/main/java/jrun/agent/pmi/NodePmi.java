package jrun.agent.pmi;

import java.util.concurrent.atomic.AtomicInteger;
import jrun.linux.EventLoop;
import jrun.protocol.JobSpec;

/** One agent's PMI service, for all its jobs.  */
public final class NodePmi {
    /** More than one when {@code --launcher local} makes this machine stand for several nodes. */
    private static final AtomicInteger AGENTS_IN_PROCESS = new AtomicInteger();

    private final EventLoop loop;

    public NodePmi(EventLoop loop) {
        this.loop = loop;
        AGENTS_IN_PROCESS.incrementAndGet();
    }

    /** For the job's worker, as it may look at files. */
    public JobPmi open(JobSpec spec, PmiOwner owner) {
        return new PmiMultiplexer(loop, spec, owner, AGENTS_IN_PROCESS.get() > 1);
    }

    public void close() {
        AGENTS_IN_PROCESS.decrementAndGet();
    }
}
