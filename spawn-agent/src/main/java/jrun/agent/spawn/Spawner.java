package jrun.agent.spawn;

import jrun.agent.cleanup.JobTag;
import jrun.linux.ChildAttributes;
import jrun.linux.ChildProcess;
import jrun.linux.SystemCallException;
import jrun.protocol.JobSpec;

/** All that an agent does to start processes, so that the rest of it can be tested without any. */
public interface Spawner {
    /** Finds a program, or throws {@link LaunchException}. A file system can block it, so it is not for the loop. */
    ResolvedProgram resolve(JobSpec.Program program, NodeLogin login, boolean loginWins);

    /** Starts a rank with these descriptors as its only ones. It can block too. Throws {@link SystemCallException}. */
    ChildProcess start(ResolvedProgram program, ChildAttributes attributes, int[] descriptors);

    /** Sees to it that the job's processes are ended even if the agent is killed, until {@link #forget}. */
    void guard(JobTag tag);

    void forget(JobTag tag);

    /** Ends the processes of every job that is still guarded. */
    void close();
}
