package jrun.coordinator.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Batch;
import jrun.protocol.wire.Codec;

/** A relay and the agents behind it, as their coordinator sees them. */
final class Subtree {
    final AgentEntry relay;
    final Set<AgentEntry> followers = new LinkedHashSet<>();
    final Logins logins;

    private final Batch<ToAgent.Parcel> parcels;
    private final long beganNanos = System.nanoTime();

    Subtree(Loop loop, AgentEntry relay, Logins logins) {
        this.relay = relay;
        this.logins = logins;
        parcels = new Batch<>(loop, batch -> toRelay(new ToAgent.Forward(batch)));
    }

    /** As many relays as agents behind each, which makes the least work for the busiest of them. */
    static <T> List<List<T>> divide(List<T> hosts, int fanout) {
        int count = Math.min(fanout, (int) Math.ceil(Math.sqrt(hosts.size())));
        var groups = new ArrayList<List<T>>();
        for (int i = 0; i < count; i++) {
            groups.add(hosts.subList(
                    (int) ((long) hosts.size() * i / count), (int) ((long) hosts.size() * (i + 1) / count)));
        }
        return groups;
    }

    /**
     * The connect timeout has three parts: for the relay to start, for its logins, and for direct ones if those fail.
     */
    Duration share() {
        return logins.timeout().dividedBy(3);
    }

    Duration timeLeft() {
        Duration left = logins.timeout().minusNanos(System.nanoTime() - beganNanos);
        return left.compareTo(share()) > 0 ? left : share();
    }

    /** Has the relay, which has just checked in, start the others. */
    void recruit() {
        Duration left = timeLeft().minus(share());
        var order = new Relay.Order(
                followers.stream().map(member -> member.number).toList(),
                followers.stream().map(member -> member.host).toList(),
                logins.access(),
                left.compareTo(share()) > 0 ? left : share());
        toRelay(new ToAgent.Recruit(Codec.toBytes(Relay.Order.class, order)));
    }

    Link linkTo(int agent) {
        return new Link() {
            @Override
            public void send(ToAgent message) {
                parcels.add(new ToAgent.Parcel(agent, message), 0);
            }

            @Override
            public void close() {
                send(new ToAgent.Shutdown());
            }

            @Override
            public String route() {
                return "through " + relay.host.name();
            }
        };
    }

    private void toRelay(ToAgent message) {
        if (relay.link != null) {
            relay.link.send(message);
        }
    }
}
