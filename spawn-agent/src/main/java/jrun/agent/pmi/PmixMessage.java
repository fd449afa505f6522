package jrun.agent.pmi;

import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiMessage;

/** What an agent and its {@link PmixMain} tell each other. */
public sealed interface PmixMessage {
    /** The agent's first message. */
    record Serve(JobSpec spec, String directory) implements PmixMessage {}

    record FromHub(PmiMessage message) implements PmixMessage {}

    /** libpmix has started, and waits for ranks on its socket. */
    record Listening() implements PmixMessage {}

    record Progressed(PhaseChange change) implements PmixMessage {}

    record Report(FromAgent.JobEvent news) implements PmixMessage {}
}
