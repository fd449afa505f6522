package jrun.agent.pmi;

import java.io.IOException;
import java.nio.file.Path;
import jrun.agent.spawn.Worker;
import jrun.pmi.node.ServerOwner;
import jrun.protocol.FromAgent;
import org.jspecify.annotations.Nullable;

/** What a job's PMI service needs from the job. Call it on the agent's loop. */
public interface PmiOwner extends ServerOwner {
    Worker worker();

    /** A private directory on this node, made at the first call and removed when the job ends. It is for the worker. */
    Path scratchDirectory() throws IOException;

    /**
     * A rank has begun with PMI again before it has finalized. Describes the second process that has done so, or gives
     * null if it is the same one, as with a second MPI session. {@code certain} says that it cannot be the same.
     */
    @Nullable
    String secondInitializer(int rank, boolean certain);

    /** Fails the job if a second process has called MPI_Init as this rank, for which every barrier would then wait. */
    default boolean refuseSecondInitializer(int rank, boolean certain) {
        String process = secondInitializer(rank, certain);
        if (process != null) {
            report(
                    new FromAgent.PmiFailed(
                            rank,
                            "has a second process that calls MPI_Init (" + process
                                    + ")\nOnly one process can be a rank. Start the child without the PMI_* and PMIX_* variables, or keep it from"
                                    + " initializing MPI: with Python's multiprocessing, import mpi4py under if __name__ == \"__main__\"."));
        }
        return process != null;
    }
}
