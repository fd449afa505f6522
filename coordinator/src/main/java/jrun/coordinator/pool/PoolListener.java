package jrun.coordinator.pool;

import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;

/** A command that uses the pool. It is called on the loop. */
public interface PoolListener {
    /** The step of {@link #progressed} at which sshd has let the user in. */
    String LOGGED_IN = "logged in";

    void ready(Host host, Agent agent);

    void failed(Host host, LoginFailure failure);

    /** A step of the host's login, for people who want to see where time goes. */
    default void progressed(Host host, String step) {}

    /** Any agent of the pool, not only one that this user has asked for. */
    default void lost(int agent, String why) {}

    default void news(int agent, FromAgent.OfWorld news) {}
}
