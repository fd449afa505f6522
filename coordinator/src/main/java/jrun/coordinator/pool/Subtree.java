package jrun.coordinator.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jrun.bootstrap.Logins;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Codec;

/**
 * A relay and the agents behind it, as their coordinator sees them. The connect timeout is split in thirds: for the
 * relay to check in, for its logins, and for direct logins to the hosts where those fail.
 */
final class Subtree {
    final AgentEntry relay;
    final Set<AgentEntry> children;

    private final Logins logins;
    private final long beganNanos;
    private final long thirdNanos;

    /** The group's first agent is the relay. */
    Subtree(List<AgentEntry> group, Logins logins, long now) {
        this.logins = logins;
        relay = group.getFirst();
        children = new LinkedHashSet<>(group.subList(1, group.size()));
        beganNanos = now;
        thirdNanos = logins.timeout().toNanos() / 3;
    }

    /** As many relays as agents behind each, which makes the least work for the busiest of them. */
    static <T> List<List<T>> divide(List<T> hosts, int fanout) {
        int count = Math.min(fanout, (int) Math.ceil(Math.sqrt(hosts.size())));
        var groups = new ArrayList<List<T>>();
        for (long i = 0; i < count; i++) {
            groups.add(hosts.subList((int) (hosts.size() * i / count), (int) (hosts.size() * (i + 1) / count)));
        }
        return groups;
    }

    long relayDeadline() {
        return beganNanos + thirdNanos;
    }

    /** Has the relay, which has just checked in, start its children. */
    ToAgent order(long now) {
        var order = new Relay.Order(
                children.stream().map(child -> child.number).toList(),
                children.stream().map(child -> child.host).toList(),
                logins.access(),
                timeLeft(now + thirdNanos));
        return new ToAgent.Delegate(Codec.toBytes(Relay.Order.class, order));
    }

    PoolEffect directLogin(AgentEntry child, long now) {
        return new PoolEffect.LogIn(child.number, child.host, false, logins, timeLeft(now));
    }

    private Duration timeLeft(long at) {
        return Duration.ofNanos(Math.max(thirdNanos, logins.timeout().toNanos() - (at - beganNanos)));
    }
}
