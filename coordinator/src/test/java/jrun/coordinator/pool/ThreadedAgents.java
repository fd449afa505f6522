package jrun.coordinator.pool;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.agent.job.NodeAgent;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.Spawner;
import jrun.coordinator.loop.Loop;
import jrun.linux.EventLoop;
import jrun.model.hosts.Agent;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Codec;

/** Gives a real {@link Pool} real agents, each on a thread and with a fake spawner. A host called "down" refuses. */
public final class ThreadedAgents implements Starter {
    public final Pool pool;
    private final Function<String, Spawner> spawners;
    private final Map<String, Node> nodes = new ConcurrentHashMap<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private Consumer<PoolEvent> events;

    public ThreadedAgents(Loop loop, BootstrapOptions access, Function<String, Spawner> spawners) {
        this.spawners = spawners;
        pool = new Pool(loop, access, inbox -> {
            events = inbox;
            return this;
        });
    }

    public void cutOff(String host) {
        Node node = nodes.get(host);
        events.accept(new PoolEvent.LinkClosed(node.number, node, "cut off"));
    }

    public boolean haveAllExited() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    @Override
    public void logIn(PoolEffect.LogIn login) {
        String host = login.host().name();
        if (host.equals("down")) {
            events.accept(new PoolEvent.LoginEnded(login.agent(), new LoginFailure(LoginFailure.Cause.REFUSED, "")));
            return;
        }
        var node = new Node(login.agent(), spawners.apply(host));
        nodes.put(host, node);
        threads.add(Loop.background(host, node.loop::run));
        events.accept(new PoolEvent.Received(node.number, node, new FromAgent.CheckIn(host, host, 1)));
    }

    @Override
    public void startHere(PoolEffect.StartHere start) {
        throw new AssertionError("no host is this machine");
    }

    @Override
    public void stopWaiting(int agent) {}

    @Override
    public String printed(int agent) {
        return "";
    }

    @Override
    public void abort(int agent) {}

    @Override
    public void dismissAll() {}

    @Override
    public void awaitAll() {
        try {
            for (Thread thread : threads) {
                thread.join(10_000);
            }
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    private final class Node implements Link {
        final int number;
        final EventLoop loop = new EventLoop();
        final NodeAgent agent;

        Node(int number, Spawner spawner) {
            this.number = number;
            agent = new NodeAgent(
                    loop,
                    new NodeLogin(Map.of(), 1024),
                    spawner,
                    message -> events.accept(new PoolEvent.Received(number, this, message)));
        }

        @Override
        public void send(ToAgent message) {
            ToAgent copy = Codec.decode(ToAgent.class, Codec.encode(ToAgent.class, message));
            loop.execute(() -> agent.receive(copy));
        }

        @Override
        public void close() {
            send(new ToAgent.Shutdown());
        }

        @Override
        public Agent.Route route() {
            return new Agent.Route.Tcp();
        }
    }
}
