package jrun.coordinator.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import jrun.bootstrap.Logins;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Codec;
import org.junit.jupiter.api.Test;

/** The pool's state machine under random users, logins, relays and losses, in simulated time. */
class PoolSimulationTest {
    private static final int RUNS = 5000;
    private static final long SECOND = 1_000_000_000L;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Logins LOGINS = new Logins(
            new BootstrapOptions(
                    BootstrapOptions.Launcher.SSH, List.of(), List.of(), null, null, 0, 0, TIMEOUT, TIMEOUT, 0, false),
            TIMEOUT,
            Map.of(),
            "/");
    private static final FromAgent.CheckIn HELLO = new FromAgent.CheckIn("machine", "name", 1);
    private static final FromAgent NEWS = new FromAgent.OfWorld(1, 0, new FromAgent.Done());
    private static final LoginFailure DENIED = new LoginFailure(LoginFailure.Cause.DENIED, "");

    /** What some run has to come across, or the simulation shows little. */
    private enum Case {
        LOGIN_FAILED,
        LATE_CHECK_IN,
        ALIAS_OF_THIS_MACHINE,
        RELAYED,
        DIRECT_LOGIN_AFTER_RELAY,
        LOST_WITH_RELAY,
        RELAYED_AGENT_ABANDONED,
        CLOSED_WHILE_STARTING,
        ASKED_AFTER_CLOSE
    }

    private final Set<Case> seen = new HashSet<>();

    @Test
    void everyRequestIsAnsweredOnceAndNoAgentIsLeaked() {
        for (int seed = 0; seed < RUNS; seed++) {
            try {
                new Run(seed).play();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed, failure);
            }
        }
        assertThat(seen).containsExactlyInAnyOrder(Case.values());
    }

    private static void check(boolean holds, String invariant) {
        if (!holds) {
            throw new AssertionError("violated: " + invariant);
        }
    }

    private record Timed(long at, int order, Runnable action) {}

    private final class Run {
        final SplittableRandom random;
        final PoolState pool;
        final PriorityQueue<Timed> agenda =
                new PriorityQueue<>(Comparator.comparingLong(Timed::at).thenComparingInt(Timed::order));
        final Map<Integer, Node> nodes = new TreeMap<>();
        final Set<Integer> awaited = new HashSet<>();
        final List<User> users = new ArrayList<>();
        final int hosts;
        final int fanout;
        boolean closed;
        long now;
        int order;

        Run(int seed) {
            random = new SplittableRandom(seed);
            pool = new PoolState(oneIn(10), agent -> "");
            hosts = random.nextInt(1, 25);
            fanout = random.nextInt(4);
        }

        void play() {
            for (int i = random.nextInt(1, 5); i > 0; i--) {
                var user = new User();
                users.add(user);
                within(40, user::ask);
            }
            if (oneIn(4)) {
                within(60, this::close);
            }
            settle();
            if (!closed) {
                users.forEach(user -> check(user.left || user.asked.isEmpty(), "every request is answered"));
                check(awaited.isEmpty(), "no login is still waited for");
                Set<Integer> known =
                        pool.agents().values().stream().map(Agent::number).collect(Collectors.toSet());
                nodes.forEach((number, node) ->
                        check(node.isAlive() == known.contains(number), "the pool has just the agents that run"));
                users.forEach(user -> check(user.left || known.containsAll(user.up), "users hear of every loss"));
                close();
                settle();
            }
            nodes.values().forEach(node -> check(!node.isAlive(), "no agent outlives the pool"));
        }

        void settle() {
            while (!agenda.isEmpty()) {
                Timed next = agenda.remove();
                now = next.at;
                next.action.run();
            }
        }

        /** As {@link Pool#close}, whose starter stops the agents that have not checked in. */
        void close() {
            for (int agent : awaited) {
                seen.add(Case.CLOSED_WHILE_STARTING);
                nodes.get(agent).alive = false;
            }
            users.forEach(user -> user.asked.clear());
            closed = true;
            feed(new PoolEvent.Close());
        }

        boolean oneIn(int count) {
            return random.nextInt(count) == 0;
        }

        void at(long nanos, Runnable action) {
            agenda.add(new Timed(nanos, order++, action));
        }

        void within(int seconds, Runnable action) {
            at(now + random.nextLong(seconds * SECOND), action);
        }

        void feed(PoolEvent event) {
            pool.on(event, now).forEach(this::perform);
        }

        void perform(PoolEffect effect) {
            switch (effect) {
                case PoolEffect.LogIn login -> logIn(login);
                case PoolEffect.StartHere start -> {
                    Node node = start(start.agent());
                    within(1, () -> node.say(HELLO));
                }
                case PoolEffect.StopWaiting stop -> check(awaited.remove(stop.agent()), "a wait ends once");
                case PoolEffect.AbortLogin abort -> nodes.get(abort.agent()).alive = false;
                case PoolEffect.Send send -> send.link().send(send.message());
                case PoolEffect.Forward forward -> forward.relay().send(new ToAgent.Forward(List.of(forward.parcel())));
                case PoolEffect.CloseLink close -> close.link().close();
                case PoolEffect.Deliver deliver ->
                    users.forEach(user -> check(!user.lost.contains(deliver.agent()), "a lost agent is silent"));
                case PoolEffect.Tell tell -> {
                    check(!((User) tell.user()).left, "a user that has left is told nothing");
                    tell.call().accept(tell.user());
                }
                case PoolEffect.WakeAt wake -> at(wake.nanos(), () -> feed(new PoolEvent.Tick()));
            }
        }

        Node start(int agent) {
            check(!closed, "nothing is started after close");
            var node = new Node(agent, null);
            Node earlier = nodes.put(agent, node);
            if (earlier != null) {
                seen.add(Case.DIRECT_LOGIN_AFTER_RELAY);
                check(earlier.relay != null && !earlier.isAlive(), "an agent is not started twice");
            }
            awaited.add(agent);
            return node;
        }

        void logIn(PoolEffect.LogIn login) {
            int agent = login.agent();
            Node node = start(agent);
            long timeout = login.timeout().toNanos();
            at(now + timeout, () -> feed(new PoolEvent.LoginEnded(agent, DENIED)));
            within(2, () -> feed(new PoolEvent.Progressed(agent, PoolListener.Step.LOGGED_IN)));
            switch (random.nextInt(12)) {
                case 0 -> within(5, () -> feed(new PoolEvent.LoginEnded(agent, DENIED)));
                case 1 -> {
                    seen.add(Case.ALIAS_OF_THIS_MACHINE);
                    node.alive = false;
                    within(1, () -> feed(new PoolEvent.IsThisMachine(agent)));
                }
                case 2, 3 -> at(now + random.nextLong(timeout * 3 / 2), () -> node.say(HELLO));
                default -> within(3, () -> node.say(HELLO));
            }
        }

        /** An agent, and the link to it unless it is behind a relay. What it says arrives in order. */
        private final class Node implements Link {
            final int number;
            final Node relay;
            boolean alive = true;
            boolean linkClosed;

            Node(int number, Node relay) {
                this.number = number;
                this.relay = relay;
            }

            boolean isAlive() {
                return alive && (relay == null || relay.alive);
            }

            void say(FromAgent message) {
                if (relay != null) {
                    relay.say(new FromAgent.Forwarded(List.of(new FromAgent.Parcel(number, message))));
                } else {
                    boolean late = message == HELLO && (closed || !awaited.contains(number));
                    feed(new PoolEvent.Received(number, this, message));
                    if (late) {
                        seen.add(Case.LATE_CHECK_IN);
                        check(linkClosed, "a late check-in is turned away");
                    }
                }
                if (message == HELLO) {
                    within(60, () -> say(new FromAgent.MessageBatch(List.of(NEWS, new FromAgent.Heartbeat()))));
                    if (oneIn(6)) {
                        within(30, this::die);
                    }
                }
            }

            void die() {
                alive = false;
                if (relay != null) {
                    say(new FromAgent.Gone("died"));
                } else if (oneIn(2)) {
                    feed(new PoolEvent.LinkClosed(number, this, "died"));
                } else {
                    feed(new PoolEvent.Unreachable(number, "cut off"));
                }
            }

            @Override
            public void send(ToAgent message) {
                check(!linkClosed, "nothing is sent on a closed link");
                if (message instanceof ToAgent.Shutdown) {
                    alive = false;
                } else if (message instanceof ToAgent.Delegate(byte[] bytes)) {
                    Relay.Order order = Codec.decode(Relay.Order.class, ByteBuffer.wrap(bytes));
                    order.agents().forEach(agent -> startChild(agent, order.timeout()));
                } else if (message instanceof ToAgent.Forward(List<ToAgent.Parcel> parcels)) {
                    Node child = nodes.get(parcels.getFirst().agent());
                    check(child.relay == this, "a message goes through the agent's own relay");
                    if (parcels.getFirst().message() instanceof ToAgent.Shutdown) {
                        seen.add(Case.RELAYED_AGENT_ABANDONED);
                    }
                    child.send(parcels.getFirst().message());
                }
            }

            void startChild(int agent, Duration timeout) {
                var child = new Node(agent, this);
                check(nodes.put(agent, child) == null, "a relay starts only what nobody else has");
                at(now + random.nextLong(timeout.toNanos()), oneIn(5) ? child::die : () -> child.say(HELLO));
            }

            @Override
            public void close() {
                linkClosed = true;
                alive = false;
            }

            @Override
            public Agent.Route route() {
                return new Agent.Route.Tcp();
            }
        }

        private record Request(Host host, long at) {}

        private final class User implements PoolListener {
            final List<Request> asked = new ArrayList<>();
            final Set<Integer> up = new LinkedHashSet<>();
            final Set<Integer> lost = new LinkedHashSet<>();
            boolean left;

            void ask() {
                if (left) {
                    return;
                }
                var wanted = new ArrayList<Host>();
                for (int i = 0; i < hosts; i++) {
                    if (!oneIn(4)) {
                        wanted.add(Host.named("n" + i));
                        asked.add(new Request(wanted.getLast(), now));
                    }
                }
                feed(new PoolEvent.Acquire(this, wanted, Set.of(Host.named("n0"), Host.named("n7")), fanout, LOGINS));
                if (closed) {
                    seen.add(Case.ASKED_AFTER_CLOSE);
                    check(asked.isEmpty(), "a closed pool refuses at once");
                }
                within(40, this::sendToAll);
                switch (random.nextInt(4)) {
                    case 0 -> within(40, this::ask);
                    case 1 -> within(40, this::leave);
                    case 2 -> within(40, () -> List.copyOf(up).forEach(this::perhapsAbandon));
                    default -> {}
                }
            }

            void leave() {
                left = true;
                up.clear();
                feed(new PoolEvent.Leave(this));
            }

            void perhapsAbandon(int agent) {
                if (oneIn(3)) {
                    feed(new PoolEvent.Abandon(agent));
                }
            }

            void sendToAll() {
                var message = new ToAgent.ForWorld(1, new ToAgent.Start());
                lost.forEach(agent -> check(pool.sending(agent, message) == null, "nothing is sent to a lost agent"));
                for (int agent : up) {
                    PoolEffect effect = pool.sending(agent, message);
                    check((effect == null) == closed, "an agent can be reached until it is lost or shut down");
                    if (effect != null) {
                        perform(effect);
                    }
                }
            }

            @Override
            public void ready(Host host, Agent agent) {
                answered(host);
                check(!lost.contains(agent.number()), "a lost agent is not handed out");
                up.add(agent.number());
                if (agent.route() instanceof Agent.Route.Relayed) {
                    seen.add(Case.RELAYED);
                }
            }

            @Override
            public void failed(Host host, LoginFailure failure) {
                seen.add(Case.LOGIN_FAILED);
                answered(host);
            }

            @Override
            public void lost(int agent, String why) {
                check(lost.add(agent), "a loss is told once");
                up.remove(agent);
                if (nodes.get(agent).alive && !nodes.get(agent).isAlive()) {
                    seen.add(Case.LOST_WITH_RELAY);
                }
            }

            private void answered(Host host) {
                int index = asked.stream().map(Request::host).toList().indexOf(host);
                check(index >= 0, "a request is answered only once");
                // The second is for this machine's agent, which starts once a name has turned out to be an alias.
                check(now - asked.remove(index).at <= TIMEOUT.toNanos() + SECOND, "answers come within the timeout");
            }
        }
    }
}
