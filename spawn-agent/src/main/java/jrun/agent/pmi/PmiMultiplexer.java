package jrun.agent.pmi;

import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jrun.agent.spawn.LaunchException;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;

/**
 * Offers every protocol to every rank, and lets its library take the one that it speaks. No file tells what a script or
 * an interpreter will load, and a library that is not offered its protocol runs alone without a word. So even a
 * protocol that {@code --pmi} rules out is offered, and to take it is an error.
 */
final class PmiMultiplexer implements JobPmi {
    private final RankVariables variables;
    private final WireService wire;
    private final PmixService pmix;

    PmiMultiplexer(EventLoop loop, JobSpec spec, PmiOwner owner, boolean sharesMachine) {
        variables = new RankVariables(spec);
        if (sharesMachine) {
            variables.keepSharedMemoryIn(scratchOf(owner));
        }
        Set<Integer> contacted = new HashSet<>();
        pmix = new PmixService(loop, spec, new ProtocolDetector(owner, true, contacted));
        wire = new WireService(loop, spec, new ProtocolDetector(owner, false, contacted));
    }

    @Override
    public int connect(int rank, Map<String, String> environment) {
        variables.setCommon(rank, environment);
        variables.setPmix(rank, pmix.open(environment), environment);
        return wire.connect(rank, environment);
    }

    @Override
    public void exited(int rank, boolean succeeded) {
        wire.exited(rank);
        pmix.exited(rank, succeeded);
    }

    @Override
    public long nanosSinceHangUp(int rank) {
        return Math.max(wire.nanosSinceHangUp(rank), pmix.nanosSinceHangUp(rank));
    }

    @Override
    public void deliver(PmiMessage message) {
        if (message instanceof PmiMessage.Barrier
                || (message instanceof PmiMessage.Result result && result.number() >= 0)) {
            wire.deliver(message);
        } else {
            pmix.deliver(message);
        }
    }

    @Override
    public Map<String, String> keys() {
        return wire.keys();
    }

    @Override
    public void close(Runnable closed) {
        wire.close();
        pmix.close(closed);
    }

    private static String scratchOf(PmiOwner owner) {
        try {
            return owner.scratchDirectory().toString();
        } catch (IOException failure) {
            throw new LaunchException(ExitStatus.CANNOT_LAUNCH, String.valueOf(failure.getMessage()));
        }
    }
}
