package jrun.coordinator.pool;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import jrun.bootstrap.Logins;
import jrun.coordinator.pool.AgentEntry.Delegated;
import jrun.coordinator.pool.AgentEntry.Direct;
import jrun.coordinator.pool.AgentEntry.Relayed;
import jrun.coordinator.pool.AgentEntry.Starting;
import jrun.coordinator.pool.AgentEntry.Up;
import jrun.coordinator.pool.AgentEntry.Waiter;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/**
 * Which host has which agent, how each is reached, and who waits for it. It has no I/O, thread or clock. An agent that
 * fails or is lost is forgotten, so the next request for its host starts a new one under a new number.
 */
final class PoolState {
    private final boolean pretendHosts;
    private final IntFunction<String> stderrOf;
    private final Map<Host, AgentEntry> byHost = new LinkedHashMap<>();
    private final Map<Integer, AgentEntry> byNumber = new LinkedHashMap<>();
    private final Map<AgentEntry, Subtree> byRelay = new LinkedHashMap<>();
    private final Set<PoolListener> users = new LinkedHashSet<>();
    private List<PoolEffect> effects = new ArrayList<>();
    private boolean closed;
    private int thisMachine;
    private int lastNumber;
    private long now;

    /** With {@code pretendHosts}, each host that needs no login gets an agent of its own instead of sharing one. */
    PoolState(boolean pretendHosts, IntFunction<String> stderrOf) {
        this.pretendHosts = pretendHosts;
        this.stderrOf = stderrOf;
    }

    List<PoolEffect> on(PoolEvent event, long nanos) {
        now = nanos;
        effects = new ArrayList<>();
        switch (event) {
            case PoolEvent.Received received -> received(received.agent(), received.link(), received.message());
            case PoolEvent.Acquire acquire -> acquire(acquire);
            case PoolEvent.Leave leave -> users.remove(leave.user());
            case PoolEvent.Abandon abandon -> {
                if (users.size() <= 1) {
                    giveUp(abandon.agent(), "its agent stopped answering");
                }
            }
            case PoolEvent.Unreachable unreachable -> giveUp(unreachable.agent(), unreachable.why());
            case PoolEvent.LinkClosed(int agent, Link link, String why) -> {
                AgentEntry entry = byNumber.get(agent);
                if (entry != null && isOn(entry, link)) {
                    lose(entry, why);
                }
            }
            case PoolEvent.Progressed(int agent, PoolListener.Step step) ->
                ifStarting(
                        agent,
                        entry -> entry.waiters.forEach(
                                waiter -> tell(waiter.user(), user -> user.progressed(waiter.host(), step))));
            case PoolEvent.IsThisMachine(int agent) ->
                ifStarting(agent, entry -> cancel(entry, waiter -> await(thisMachine(entry.host), waiter)));
            case PoolEvent.LoginEnded(int agent, LoginFailure why) ->
                ifStarting(agent, entry -> {
                    effects.add(new PoolEffect.AbortLogin(agent));
                    cancel(entry, waiter -> tell(waiter.user(), user -> user.failed(waiter.host(), why)));
                });
            case PoolEvent.Tick() -> {
                for (Subtree subtree : List.copyOf(byRelay.values())) {
                    if (subtree.relay.state instanceof Starting && now - subtree.relayDeadline() >= 0) {
                        dissolve(subtree.relay, "");
                    }
                }
            }
            case PoolEvent.Close() -> close();
        }
        return effects;
    }

    /** The effect that takes a message to an agent, or null unless the agent is up. */
    @Nullable
    PoolEffect sending(int agent, ToAgent message) {
        AgentEntry entry = byNumber.get(agent);
        AgentEntry.State state = entry == null ? null : entry.state;
        if (state instanceof Relayed relayed && relayed.subtree().relay.state instanceof Direct relay) {
            return new PoolEffect.Forward(relay.link(), new ToAgent.Parcel(agent, message));
        }
        return state instanceof Direct direct ? new PoolEffect.Send(direct.link(), message) : null;
    }

    boolean has(Host host) {
        return byHost.containsKey(host);
    }

    boolean isUser(PoolListener user) {
        return users.contains(user);
    }

    /** The number of the launching host's agent, or 0 if it has never had one. */
    int thisMachine() {
        return thisMachine;
    }

    Map<Host, Agent> agents() {
        var agents = new LinkedHashMap<Host, Agent>();
        byHost.forEach((host, entry) -> {
            if (entry.state instanceof Up up) {
                agents.put(host, up.agent());
            }
        });
        return agents;
    }

    List<Direct> directAgents() {
        var agents = new ArrayList<Direct>();
        for (AgentEntry entry : byNumber.values()) {
            if (entry.state instanceof Direct direct) {
                agents.add(direct);
            }
        }
        return agents;
    }

    private void acquire(PoolEvent.Acquire request) {
        users.add(request.user());
        var remote = new ArrayList<AgentEntry>();
        for (Host host : request.hosts()) {
            if (closed) {
                var why = new LoginFailure(LoginFailure.Cause.AGENT_FAILED, "the pool is shutting down");
                tell(request.user(), user -> user.failed(host, why));
                continue;
            }
            AgentEntry entry = byHost.get(host);
            if (entry == null && request.here().contains(host)) {
                entry = pretendHosts ? startHere(host, host.name()) : thisMachine(host);
            } else if (entry == null) {
                entry = add(host);
                remote.add(entry);
            }
            await(entry, new Waiter(host, request.user()));
        }
        if (request.fanout() > 0 && remote.size() > request.fanout()) {
            Subtree.divide(remote, request.fanout()).forEach(group -> logIn(group, request.logins()));
        } else {
            remote.forEach(entry -> logIn(List.of(entry), request.logins()));
        }
    }

    /** Logs in to the group's first host, which relays for the rest. */
    private void logIn(List<AgentEntry> group, Logins logins) {
        AgentEntry first = group.getFirst();
        if (group.size() > 1) {
            var subtree = new Subtree(group, logins, now);
            byRelay.put(first, subtree);
            subtree.children.forEach(child -> child.state = new Delegated(subtree));
            effects.add(new PoolEffect.WakeAt(subtree.relayDeadline()));
        }
        effects.add(new PoolEffect.LogIn(first.number, first.host, group.size() > 1, logins, logins.timeout()));
    }

    private AgentEntry add(Host host) {
        var entry = new AgentEntry(++lastNumber, host);
        byNumber.put(entry.number, entry);
        return entry;
    }

    private AgentEntry thisMachine(Host host) {
        AgentEntry entry = byNumber.containsKey(thisMachine) ? byNumber.get(thisMachine) : startHere(host, null);
        thisMachine = entry.number;
        return entry;
    }

    private AgentEntry startHere(Host host, @Nullable String pretendedName) {
        AgentEntry entry = add(host);
        effects.add(new PoolEffect.StartHere(entry.number, pretendedName));
        return entry;
    }

    private void await(AgentEntry entry, Waiter waiter) {
        if (byHost.put(waiter.host(), entry) == null) {
            entry.names.add(waiter.host());
        }
        if (entry.state instanceof Up up) {
            tell(waiter.user(), user -> user.ready(waiter.host(), up.agent()));
        } else {
            entry.waiters.add(waiter);
        }
    }

    private void received(int agent, Link link, FromAgent message) {
        AgentEntry entry = byNumber.get(agent);
        if (entry != null && isOn(entry, link)) {
            unpack(entry, message);
        } else if (message instanceof FromAgent.CheckIn hello) {
            if (entry != null && entry.state instanceof Starting) {
                effects.add(new PoolEffect.StopWaiting(agent));
                if (byRelay.containsKey(entry)) {
                    effects.add(new PoolEffect.Send(link, byRelay.get(entry).order(now)));
                }
                checkIn(entry, new Direct(describe(agent, hello, link.route()), link));
            } else {
                effects.add(new PoolEffect.CloseLink(link));
            }
        }
    }

    private void unpack(AgentEntry sender, FromAgent message) {
        if (message instanceof FromAgent.MessageBatch batch) {
            batch.messages().forEach(each -> unpack(sender, each));
        } else if (message instanceof FromAgent.Forwarded forwarded) {
            forwarded.parcels().forEach(parcel -> forwarded(byRelay.get(sender), parcel));
        } else if (!(message instanceof FromAgent.Heartbeat)) {
            effects.add(new PoolEffect.Deliver(sender.number, message));
        }
    }

    private void forwarded(@Nullable Subtree subtree, FromAgent.Parcel parcel) {
        AgentEntry child = byNumber.get(parcel.agent());
        if (subtree == null || child == null || !subtree.children.contains(child)) {
            return;
        }
        if (parcel.message() instanceof FromAgent.CheckIn hello) {
            var route = new Agent.Route.Relayed(subtree.relay.host.name());
            checkIn(child, new Relayed(describe(child.number, hello, route), subtree));
        } else if (parcel.message() instanceof FromAgent.Gone gone) {
            detach(child, gone.why());
        } else {
            unpack(child, parcel.message());
        }
    }

    private void checkIn(AgentEntry entry, Up up) {
        entry.state = up;
        entry.waiters.forEach(waiter -> await(entry, waiter));
        entry.waiters.clear();
    }

    /** Forgets an agent that will never check in. */
    private void cancel(AgentEntry entry, Consumer<Waiter> answer) {
        remove(entry);
        effects.add(new PoolEffect.StopWaiting(entry.number));
        entry.waiters.forEach(answer);
        dissolve(entry, "");
    }

    private void giveUp(int agent, String why) {
        AgentEntry entry = byNumber.get(agent);
        if (entry != null && entry.state instanceof Up) {
            effects.add(
                    entry.state instanceof Relayed
                            ? Objects.requireNonNull(sending(agent, new ToAgent.Shutdown()))
                            : new PoolEffect.AbortLogin(agent));
            lose(entry, why);
        }
    }

    /** The agent's login is left open, so that its watchdog can finish cleaning up the host. */
    private void lose(AgentEntry entry, String why) {
        remove(entry);
        if (entry.state instanceof Direct direct) {
            effects.add(new PoolEffect.CloseLink(direct.link()));
        } else if (entry.state instanceof Relayed relayed) {
            relayed.subtree().children.remove(entry);
        }
        String stderr = stderrOf.apply(entry.number);
        String report = stderr.isBlank() ? why : why + "\nThe login's last words there:\n" + stderr.indent(2);
        users.forEach(each -> tell(each, user -> user.lost(entry.number, report)));
        dissolve(entry, "its relay " + entry.host.name() + " is lost: " + report);
    }

    /** Does without this relay, if it is one. */
    private void dissolve(AgentEntry relay, String why) {
        Subtree subtree = byRelay.remove(relay);
        if (subtree != null) {
            List.copyOf(subtree.children).forEach(child -> detach(child, why));
        }
    }

    /** A child that is up is lost with its relay. One that is not gets a login from here. */
    private void detach(AgentEntry child, String why) {
        if (child.state instanceof Delegated(Subtree subtree)) {
            subtree.children.remove(child);
            child.state = new Starting();
            effects.add(subtree.directLogin(child, now));
        } else {
            lose(child, why);
        }
    }

    /** Relays shut down their own children. */
    private void close() {
        closed = true;
        directAgents().forEach(direct -> effects.add(new PoolEffect.Send(direct.link(), new ToAgent.Shutdown())));
        users.clear();
        byHost.clear();
        byNumber.clear();
        byRelay.clear();
    }

    private void remove(AgentEntry entry) {
        byNumber.remove(entry.number);
        entry.names.forEach(byHost::remove);
    }

    private void ifStarting(int agent, Consumer<AgentEntry> action) {
        AgentEntry entry = byNumber.get(agent);
        if (entry != null && entry.state instanceof Starting) {
            action.accept(entry);
        }
    }

    private void tell(PoolListener user, Consumer<PoolListener> call) {
        if (users.contains(user)) {
            effects.add(new PoolEffect.Tell(user, call));
        }
    }

    private static boolean isOn(AgentEntry entry, Link link) {
        return entry.state instanceof Direct direct && direct.link().equals(link);
    }

    private static Agent describe(int number, FromAgent.CheckIn hello, Agent.Route route) {
        return new Agent(number, hello.machine(), hello.hostName(), hello.pid(), route);
    }
}
