package jrun.coordinator.pool;

import java.time.Duration;
import java.util.function.Consumer;
import jrun.bootstrap.Logins;
import jrun.model.hosts.Host;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** What a pool wants done, in order. */
sealed interface PoolEffect {
    /** To be answered within the timeout by a check-in, {@code LoginEnded} or {@code IsThisMachine}. */
    record LogIn(int agent, Host host, boolean relay, Logins logins, Duration timeout) implements PoolEffect {}

    /** Starts an agent in this process. With a {@code pretendedName}, it passes for a machine of its own. */
    record StartHere(int agent, @Nullable String pretendedName) implements PoolEffect {}

    /** The agent's check-in has come, or is no longer wanted. */
    record StopWaiting(int agent) implements PoolEffect {}

    record AbortLogin(int agent) implements PoolEffect {}

    record Send(Link link, ToAgent message) implements PoolEffect {}

    record Forward(Link relay, ToAgent.Parcel parcel) implements PoolEffect {}

    record CloseLink(Link link) implements PoolEffect {}

    /** An agent's message about a job, or its answer to a question. */
    record Deliver(int agent, FromAgent message) implements PoolEffect {}

    /** To be skipped if the user has left in the meantime. */
    record Tell(PoolListener user, Consumer<PoolListener> call) implements PoolEffect {}

    record WakeAt(long nanos) implements PoolEffect {}
}
