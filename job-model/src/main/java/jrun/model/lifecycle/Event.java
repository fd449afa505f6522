package jrun.model.lifecycle;

import java.util.Map;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.placement.SpawnPlacer;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.FromAgent;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Something that has happened to a job. */
public sealed interface Event {
    record Begin() implements Event {}

    record HostReady(Host host, Agent agent) implements Event {}

    record TopologyKnown(Host host, Reply reply) implements Event {}

    /** The files of {@code --output-dir} are made. No rank of such a job starts before. */
    record OutputOpened() implements Event {}

    /** No bytes mark the end. */
    record InputRead(InputSource source, byte[] bytes) implements Event {}

    /** By path. */
    record HostfilesRead(SpawnRequest spawn, Map<String, SpawnPlacer.Hostfile> files) implements Event {}

    /** {@code report} says what the ranks were doing, and is null if the job may go on. */
    record Inspected(TimeLimit limit, @Nullable String report, boolean noSignOfMpi) implements Event {}

    record HostFailed(Host host, LoginFailure failure) implements Event {}

    record AgentLost(int agent, String why) implements Event {}

    record FromNode(int agent, FromAgent.OfWorld news) implements Event {}

    /** jrun has received a signal. SIGKILL stands for the caller's death. */
    record Signalled(int signal) implements Event {}

    /** Something outside the ranks ends the job. */
    record Cancel(Failure why) implements Event {}

    /** A time asked for with {@link Effect.WakeAt} has come. */
    record Tick() implements Event {}
}
