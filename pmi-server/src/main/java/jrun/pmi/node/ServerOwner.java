package jrun.pmi.node;

import jrun.protocol.FromAgent;
import jrun.protocol.PhaseChange;

/** Receives the events of a node's PMI server, to pass them on to the coordinator. */
public interface ServerOwner {
    void progressed(PhaseChange change);

    /** Sends {@code Pmi}, {@code Aborted} or {@code PmiFailed} to the coordinator, after earlier progress. */
    void report(FromAgent.JobEvent event);
}
