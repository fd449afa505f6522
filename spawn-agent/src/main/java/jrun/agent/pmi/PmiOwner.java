package jrun.agent.pmi;

import java.io.IOException;
import java.nio.file.Path;
import jrun.protocol.FromAgent;
import jrun.protocol.PhaseChange;

/** What a job's PMI service needs from the job. Call it on the agent's loop. */
public interface PmiOwner {
    void progressed(PhaseChange change);

    /** Sends {@code Pmi}, {@code Aborted} or {@code PmiFailed} to the coordinator, after earlier progress. */
    void report(FromAgent.News news);

    /** A private directory on this node, made at the first call and removed when the job ends in any way. */
    Path scratchDirectory() throws IOException;
}
