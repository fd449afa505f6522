package jrun.coordinator.pool;

import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;
import org.jspecify.annotations.Nullable;

/** What logins and links tell the pool, from any thread. */
interface Switchboard {
    /** Sets the secret that an agent will check in with. Null says that it is expected no longer. */
    void expect(int agent, byte @Nullable [] secret);

    byte @Nullable [] secretOf(int agent);

    void progressed(int agent, String step);

    /** The host's name is one of the launching host's, so it needs no agent of its own. */
    void isThisMachine(int agent);

    /** Ignored if the agent has checked in. */
    void failed(int agent, LoginFailure why);

    void received(int agent, Link link, FromAgent message);

    void closed(int agent, Link link, String why);
}
