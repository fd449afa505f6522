package jrun.coordinator.pool;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Batch;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Starts agents for a coordinator and carries their messages. It is a pool itself, so it has relays of its own when it
 * is given more hosts than the fan-out. It knows nothing of jobs, and lives on its own loop.
 */
public final class Relay implements PoolListener {
    /** {@code agents} are the coordinator's numbers for the hosts. */
    public record Order(List<Integer> agents, List<Host> hosts, BootstrapOptions access, Duration timeout) {}

    private final Loop loop;
    private final Map<String, String> environment;
    private final Function<BootstrapOptions, Pool> pools;
    private final Batch<FromAgent.Parcel> upwards;
    private final Map<Host, Integer> awaited = new HashMap<>();
    private final Map<Integer, Integer> ownNumber = new HashMap<>();
    private final Map<Integer, Integer> theirNumber = new HashMap<>();
    private volatile @Nullable Pool pool;
    private boolean anyLoggedIn;

    public Relay(Loop loop, Map<String, String> environment, Consumer<FromAgent> coordinator) {
        this(loop, environment, coordinator, access -> new Pool(loop, access));
    }

    Relay(
            Loop loop,
            Map<String, String> environment,
            Consumer<FromAgent> coordinator,
            Function<BootstrapOptions, Pool> pools) {
        this.loop = loop;
        this.environment = environment;
        this.pools = pools;
        upwards = new Batch<>(loop, parcels -> coordinator.accept(new FromAgent.Forwarded(parcels)));
    }

    /** Handles the message and returns true if it is for a relay. Any thread may call it. */
    public boolean takes(ToAgent message) {
        if (message instanceof ToAgent.Delegate start) {
            loop.execute(() -> start(Codec.decode(Order.class, ByteBuffer.wrap(start.order()))));
        } else if (message instanceof ToAgent.Forward forward) {
            loop.execute(() -> forward.parcels().forEach(this::deliver));
        } else {
            return false;
        }
        return true;
    }

    /** Ends the agents behind it. Do not call it on the loop. */
    public void close() {
        Pool open = pool;
        if (open != null) {
            open.close();
        }
    }

    private void start(Order order) {
        Pool own = pools.apply(order.access());
        pool = own;
        for (int i = 0; i < order.hosts().size(); i++) {
            awaited.put(order.hosts().get(i), order.agents().get(i));
        }
        own.divert(this::passUp);
        own.acquire(order.hosts(), new Logins(order.access(), order.timeout(), environment, "/"), this);
        // If no login has succeeded by then, a firewall probably keeps this node from the others.
        loop.after(order.timeout().toMillis() / 3, () -> {
            if (!anyLoggedIn) {
                List.copyOf(awaited.keySet()).forEach(this::giveBack);
                Loop.background("give up", own::close);
            }
        });
    }

    private void deliver(ToAgent.Parcel parcel) {
        Integer agent = ownNumber.get(parcel.agent());
        Pool own = pool;
        if (agent != null && own != null) {
            if (parcel.message() instanceof ToAgent.Shutdown) {
                own.abandon(agent);
            } else {
                own.send(agent, parcel.message());
            }
        }
    }

    private void passUp(int agent, FromAgent message) {
        Integer number = theirNumber.get(agent);
        if (number != null) {
            upwards.add(new FromAgent.Parcel(number, message), message.bulk());
        }
    }

    /** Leaves the host to the coordinator, which tries a login of its own and reports any failure. */
    private void giveBack(Host host) {
        Integer number = awaited.remove(host);
        if (number != null) {
            upwards.add(new FromAgent.Parcel(number, new FromAgent.Gone("the relay could not start it")), 0);
        }
    }

    @Override
    public void ready(Host host, Agent agent) {
        // A name that resolves to this node here may resolve to another on the launching host.
        if (agent.local() || !awaited.containsKey(host)) {
            giveBack(host);
            return;
        }
        anyLoggedIn = true;
        int number = awaited.remove(host);
        ownNumber.put(number, agent.number());
        theirNumber.put(agent.number(), number);
        passUp(agent.number(), new FromAgent.CheckIn(agent.machine(), agent.hostName(), agent.pid()));
    }

    @Override
    public void failed(Host host, LoginFailure failure) {
        giveBack(host);
    }

    @Override
    public void progressed(Host host, Step step) {
        anyLoggedIn |= step == Step.LOGGED_IN;
    }

    @Override
    public void lost(int agent, String why) {
        passUp(agent, new FromAgent.Gone(why));
        ownNumber.remove(theirNumber.remove(agent));
    }
}
