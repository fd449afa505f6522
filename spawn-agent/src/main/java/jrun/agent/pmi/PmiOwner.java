package jrun.agent.pmi;

import java.io.IOException;
import java.nio.file.Path;
import jrun.pmi.node.ServerOwner;

/** What a job's PMI service needs from the job. Call it on the agent's loop. */
public interface PmiOwner extends ServerOwner {
    /** A private directory on this node, made at the first call and removed when the job ends in any way. */
    Path scratchDirectory() throws IOException;
}
