package jrun.agent.pmi;

import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiMessage;

/** What an agent and its {@link PmixHost} tell each other. */
public sealed interface HostMessage {
    /** The agent's first message. */
    record Serve(JobSpec spec, String directory) implements HostMessage {}

    record FromHub(PmiMessage message) implements HostMessage {}

    /** libpmix has started, and waits for ranks on its socket. */
    record Listening() implements HostMessage {}

    record Progressed(PhaseChange change) implements HostMessage {}

    record Report(FromAgent.News news) implements HostMessage {}
}
