package jrun.coordinator.pool;

import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;

/** A command that uses the pool. It is called on the loop. */
public interface PoolListener {
    enum Step {
        LOGGING_IN,
        /** The host has let the user in, but the agent has yet to check in. */
        LOGGED_IN;

        public String text() {
            return this == LOGGING_IN ? "logging in" : "logged in";
        }
    }

    void ready(Host host, Agent agent);

    void failed(Host host, LoginFailure failure);

    /** The host's login has got this far. */
    default void progressed(Host host, Step step) {}

    /** Called for every agent that the pool loses, whether or not this user asked for its host. */
    default void lost(int agent, String why) {}

    default void news(int agent, FromAgent.OfWorld news) {}
}
