package jrun.coordinator.pool;

import java.util.function.Consumer;
import jrun.coordinator.loop.Loop;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;

/** Gives a real pool agents that live in the test's process. Each checks in at once, as a machine of its own. */
public final class FakeLogins implements Starter {
    public interface Nodes {
        /**
         * Starts a host's agent and returns its inbox, which is called on the pool's loop. The agent may call
         * {@code toPool} on any thread once it has had a message; {@code Gone} there stands for a broken connection.
         */
        Consumer<ToAgent> start(Host host, Consumer<FromAgent> toPool) throws LoginFailure;
    }

    private final Consumer<PoolEvent> pool;
    private final Nodes nodes;

    private FakeLogins(Consumer<PoolEvent> pool, Nodes nodes) {
        this.pool = pool;
        this.nodes = nodes;
    }

    public static Pool pool(Loop loop, BootstrapOptions access, Nodes nodes) {
        return new Pool(loop, access, events -> new FakeLogins(events, nodes));
    }

    @Override
    public void logIn(PoolEffect.LogIn login) {
        String name = login.host().name();
        try {
            var link = new FakeLink(login.agent(), login.host());
            pool.accept(new PoolEvent.Progressed(login.agent(), PoolListener.Step.LOGGED_IN));
            pool.accept(new PoolEvent.Received(login.agent(), link, new FromAgent.CheckIn(name, name, 1)));
        } catch (LoginFailure failure) {
            pool.accept(new PoolEvent.LoginEnded(login.agent(), failure));
        }
    }

    @Override
    public void startHere(PoolEffect.StartHere start) {
        throw new AssertionError("no fake host is this machine");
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
    public void awaitAll() {}

    private final class FakeLink implements Link {
        private final Consumer<ToAgent> inbox;

        FakeLink(int agent, Host host) throws LoginFailure {
            inbox = nodes.start(
                    host,
                    message -> pool.accept(
                            message instanceof FromAgent.Gone(String why)
                                    ? new PoolEvent.LinkClosed(agent, this, why)
                                    : new PoolEvent.Received(agent, this, message)));
        }

        @Override
        public void send(ToAgent message) {
            inbox.accept(message);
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
