package jrun.model.lifecycle;

import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;

/** Something that has happened to a job. */
public sealed interface Event {
    record Begin() implements Event {}

    record HostReady(Host host, Agent agent) implements Event {}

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
