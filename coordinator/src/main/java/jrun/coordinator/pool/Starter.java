package jrun.coordinator.pool;

import java.time.Duration;
import jrun.bootstrap.Logins;
import jrun.model.hosts.Host;
import org.jspecify.annotations.Nullable;

/** Brings agents to life for a pool, which hears of them through its switchboard. Called on the loop. */
interface Starter {
    /** The agent checks in, or fails within the timeout, or turns out to be this machine. */
    void logIn(int agent, Host host, boolean relay, Logins logins, Duration timeout);

    /** With a {@code pretendedName}, the agent passes for a machine of its own. */
    void startHere(int agent, @Nullable String pretendedName);

    /** The agent has checked in, or is no longer waited for. */
    void settle(int agent);

    /** The end of what its login has printed. */
    String printed(int agent);

    /** Lets go of its login without waiting for its host. */
    void abort(int agent);

    /** Sends away those that have not checked in. */
    void dismissAll();

    /** Waits a while for every agent to be gone. Not for the loop's thread. */
    void awaitAll();
}
