package jrun.coordinator.pool;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.bootstrap.Logins;
import jrun.bootstrap.ThisMachine;
import jrun.coordinator.loop.Loop;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Batch;

/**
 * Runs a {@link PoolState} on the loop, and routes agents' messages to jobs. A plain launch has a pool for its one job,
 * and {@code jrun up} leaves one running.
 */
public final class Pool implements Agents {
    private final Loop loop;
    private final BootstrapOptions access;
    private final Starter starter;
    private final PoolState state;
    private final ArrayDeque<PoolEffect> pending = new ArrayDeque<>();
    private final Map<Link, Batch<ToAgent.Parcel>> toRelays = new HashMap<>();
    private final Map<Integer, PoolListener> worlds = new HashMap<>();
    private final Map<Integer, CompletableFuture<Reply>> questions = new ConcurrentHashMap<>();
    private BiConsumer<Integer, FromAgent> recipient = this::deliver;
    private boolean performing;
    private boolean beating;
    private int lastNumber;

    /** {@code access} says how agents call back. How to log in to a host comes with each request for it. */
    public Pool(Loop loop, BootstrapOptions access) {
        this(loop, access, events -> new AgentLauncher(loop, access, events));
    }

    /** The starter is given the pool's inbox, which any thread may post to. */
    Pool(Loop loop, BootstrapOptions access, Function<Consumer<PoolEvent>, Starter> starters) {
        this.loop = loop;
        this.access = access;
        starter = starters.apply(event -> loop.execute(() -> handle(event)));
        state = new PoolState(access.launcher() == BootstrapOptions.Launcher.LOCAL, starter::printed);
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void acquire(Collection<Host> hosts, Logins logins, PoolListener user) {
        var missing = new ArrayList<>(hosts);
        missing.removeIf(state::has);
        if (!missing.isEmpty()) {
            logins.expect(missing, signal -> loop.execute(() -> signalThisMachine(signal)));
        }
        var here = new HashSet<>(missing);
        here.removeIf(host -> !runsInProcess(host, logins));
        handle(new PoolEvent.Acquire(user, hosts, here, logins.startsAllAtOnce() ? 0 : access.fanout(), logins));
    }

    @Override
    public int newWorld(PoolListener user) {
        worlds.put(++lastNumber, user);
        return lastNumber;
    }

    @Override
    public void leave(PoolListener user) {
        worlds.values().removeIf(user::equals);
        handle(new PoolEvent.Leave(user));
    }

    @Override
    public void send(int agent, ToAgent message) {
        PoolEffect effect = state.sending(agent, message);
        if (effect != null) {
            perform(effect);
        }
    }

    @Override
    public void abandon(int agent) {
        handle(new PoolEvent.Abandon(agent));
    }

    @Override
    public CompletableFuture<Reply> ask(int agent, Question question, Duration timeout) {
        var reply = new CompletableFuture<Reply>();
        loop.execute(() -> {
            int number = ++lastNumber;
            questions.put(number, reply);
            reply.thenRun(() -> questions.remove(number));
            PoolEffect effect = state.sending(agent, new ToAgent.Ask(number, question));
            if (effect != null) {
                perform(effect);
            } else {
                reply.complete(new Reply.Unavailable("its agent is gone"));
            }
        });
        return reply.completeOnTimeout(
                new Reply.Unavailable("its agent did not answer"), timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The hosts that have an agent now. */
    public Map<Host, Agent> agents() {
        return state.agents();
    }

    /** Ends every agent, and waits a few seconds for them to exit. Do not call it on the loop. */
    public void close() {
        Runnable dismiss = () -> {
            starter.dismissAll();
            handle(new PoolEvent.Close());
        };
        CompletableFuture.runAsync(dismiss, loop).join();
        starter.awaitAll();
    }

    /** Has agents' messages go to {@code relay} instead of the pool's users. */
    void divert(BiConsumer<Integer, FromAgent> relay) {
        recipient = relay;
    }

    /** A user may call the pool while it is being told something. What follows from that call waits its turn. */
    private void handle(PoolEvent event) {
        state.on(event, System.nanoTime()).forEach(pending::add);
        performPending();
    }

    private void performPending() {
        if (!performing) {
            performing = true;
            try {
                while (!pending.isEmpty()) {
                    perform(pending.remove());
                }
            } finally {
                performing = false;
                if (!pending.isEmpty()) {
                    // One user has thrown, and the others still have to be told.
                    loop.execute(this::performPending);
                }
            }
        }
    }

    private void perform(PoolEffect effect) {
        switch (effect) {
            case PoolEffect.Deliver deliver -> recipient.accept(deliver.agent(), deliver.message());
            case PoolEffect.Send send -> send.link().send(send.message());
            case PoolEffect.Forward forward ->
                toRelays.computeIfAbsent(forward.relay(), this::batchFor).add(forward.parcel(), 0);
            case PoolEffect.Tell tell -> {
                if (state.isUser(tell.user())) {
                    tell.call().accept(tell.user());
                }
            }
            case PoolEffect.LogIn login -> {
                starter.logIn(login);
                if (!beating) {
                    beating = true;
                    new Heartbeats(loop, access.lostTimeout().toMillis(), state::directAgents, this::handle).schedule();
                }
            }
            case PoolEffect.StartHere start -> starter.startHere(start);
            case PoolEffect.StopWaiting stop -> starter.stopWaiting(stop.agent());
            case PoolEffect.AbortLogin abort -> starter.abort(abort.agent());
            case PoolEffect.CloseLink(Link link) -> {
                toRelays.remove(link);
                link.close();
            }
            case PoolEffect.WakeAt(long nanos) ->
                loop.after((nanos - System.nanoTime()) / 1_000_000 + 1, () -> handle(new PoolEvent.Tick()));
        }
    }

    private Batch<ToAgent.Parcel> batchFor(Link relay) {
        return new Batch<>(loop, parcels -> relay.send(new ToAgent.Forward(parcels)));
    }

    private void deliver(int agent, FromAgent message) {
        if (message instanceof FromAgent.OfWorld news) {
            PoolListener user = worlds.get(news.world());
            if (user != null) {
                user.news(agent, news);
            }
        } else if (message instanceof FromAgent.Answer(int number, Reply reply)) {
            CompletableFuture<Reply> question = questions.get(number);
            if (question != null) {
                question.complete(reply);
            }
        }
    }

    /** This process can neither change its group nor join a job step, so then even this host gets a separate agent. */
    private boolean runsInProcess(Host host, Logins logins) {
        return access.group() == null
                && !logins.isInStep(host)
                && (access.launcher() == BootstrapOptions.Launcher.LOCAL || ThisMachine.isNamed(host));
    }

    /** Slurm signals job steps but not the batch script, under which this machine's ranks run. */
    private void signalThisMachine(int signal) {
        for (int world : worlds.keySet()) {
            send(state.thisMachine(), new ToAgent.ForWorld(world, new ToAgent.Signal(signal)));
        }
    }
}
