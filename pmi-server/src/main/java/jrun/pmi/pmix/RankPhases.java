package jrun.pmi.pmix;

import java.util.LinkedHashSet;
import java.util.Set;
import jrun.pmi.node.HubLink;
import jrun.protocol.JobSpec;
import jrun.protocol.Phase;

/**
 * Tracks how far a node's PMIx ranks have come. libpmix reports a fence only when all of them are in it. But MPI_Init
 * always fences, so until the node's last rank connects, those that have connected are counted as waiting in that
 * fence.
 */
final class RankPhases {
    private final JobSpec spec;
    private final HubLink hub;
    private final Set<Integer> presumedWaiting = new LinkedHashSet<>();
    private boolean presuming = true;
    private int fences;

    RankPhases(JobSpec spec, HubLink hub) {
        this.spec = spec;
        this.hub = hub;
    }

    void connected(int rank) {
        hub.progressed(rank, Phase.CONTACTED, fences, false);
        if (presuming && presumedWaiting.size() + 1 < spec.ranks().size()) {
            presumedWaiting.add(rank);
            hub.progressed(rank, Phase.IN_BARRIER, 1, true);
        } else {
            stopPresuming();
        }
    }

    void finalized(int rank) {
        stopPresuming();
        hub.progressed(rank, Phase.FINALIZED, fences, false);
    }

    /** Only the first fence is known to be in MPI_Init. */
    void enteredFence() {
        fences++;
        spec.ranks().forEach(rank -> hub.progressed(rank.rank(), Phase.IN_BARRIER, fences, fences == 1));
    }

    void passedFence() {
        spec.ranks().forEach(rank -> hub.progressed(rank.rank(), Phase.PAST_BARRIER, fences, false));
    }

    private void stopPresuming() {
        presuming = false;
        presumedWaiting.forEach(rank -> hub.progressed(rank, Phase.CONTACTED, 0, false));
        presumedWaiting.clear();
    }
}
