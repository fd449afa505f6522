package jrun.launcher.pool;

import jrun.protocol.FromAgent;
import org.jspecify.annotations.Nullable;

/** What links tell the pool, from any thread. */
interface Switchboard {
    /** The secret of an agent that is expected to check in, or null. */
    byte @Nullable [] secretOf(int agent);

    void received(int agent, Link link, FromAgent message);

    void closed(int agent, Link link, String why);
}
