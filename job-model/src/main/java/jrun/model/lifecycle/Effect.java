package jrun.model.lifecycle;

import java.util.Collection;
import java.util.List;
import jrun.model.hosts.Host;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** What a job wants done. */
public sealed interface Effect {
    /** Each host is to be answered with {@code HostReady} or {@code HostFailed}. */
    record Acquire(Collection<Host> hosts) implements Effect {}

    record Send(int agent, ToAgent message) implements Effect {}

    /** To be answered with {@code TopologyKnown}. */
    record AskTopology(Host host, int agent) implements Effect {}

    /** To be answered with {@code InputRead}, unless the source has already ended. */
    record Read(InputSource source) implements Effect {}

    /** To be answered with {@code HostfilesRead}. The paths are absolute. */
    record ReadHostfiles(SpawnRequest spawn, List<String> paths) implements Effect {}

    /** To be answered with {@code Inspected}. */
    record Inspect(TimeLimit limit) implements Effect {}

    record WakeAt(long nanos) implements Effect {}

    record Warn(String text) implements Effect {}

    record Trace(Milestone milestone) implements Effect {}

    /** The agent has not ended its ranks in time, and is not to be waited for again. */
    record Abandon(int agent) implements Effect {}

    /** The last effect. {@code endedBy} is what ended a job that had gone on after its first failure. */
    record Finish(@Nullable Failure failure, @Nullable Failure endedBy) implements Effect {}
}
