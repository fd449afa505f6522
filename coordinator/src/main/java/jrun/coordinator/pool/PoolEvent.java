package jrun.coordinator.pool;

import java.util.Collection;
import java.util.Set;
import jrun.bootstrap.Logins;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;

/** Something that has happened to a pool. Logins and links post theirs from any thread, and may be out of date. */
sealed interface PoolEvent {
    /** The hosts in {@code here} need no login. Above {@code fanout} logins, relays are used, unless it is 0. */
    record Acquire(PoolListener user, Collection<Host> hosts, Set<Host> here, int fanout, Logins logins)
            implements PoolEvent {}

    record Leave(PoolListener user) implements PoolEvent {}

    record Abandon(int agent) implements PoolEvent {}

    record Close() implements PoolEvent {}

    record Progressed(int agent, PoolListener.Step step) implements PoolEvent {}

    /** The host's name has resolved to the launching host, so it needs no agent of its own. */
    record IsThisMachine(int agent) implements PoolEvent {}

    /** The login has ended or timed out, which is a failure only if the agent has not checked in. */
    record LoginEnded(int agent, LoginFailure why) implements PoolEvent {}

    record Received(int agent, Link link, FromAgent message) implements PoolEvent {}

    record LinkClosed(int agent, Link link, String why) implements PoolEvent {}

    /** The agent's host has stopped acknowledging heartbeats. */
    record Unreachable(int agent, String why) implements PoolEvent {}

    /** A time asked for with {@link PoolEffect.WakeAt} has come. */
    record Tick() implements PoolEvent {}
}
