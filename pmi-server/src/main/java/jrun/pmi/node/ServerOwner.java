package jrun.pmi.node;

import jrun.protocol.FromAgent;
import jrun.protocol.PhaseChange;

/** Where a node's PMI server sends its news of a job. */
public interface ServerOwner {
    void progressed(PhaseChange change);

    /** Sends {@code Pmi}, {@code Aborted} or {@code PmiFailed} to the coordinator, after earlier progress. */
    void report(FromAgent.JobEvent news);
}
