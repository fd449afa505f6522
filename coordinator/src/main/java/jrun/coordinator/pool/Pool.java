package jrun.coordinator.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import jrun.bootstrap.Logins;
import jrun.bootstrap.ThisMachine;
import jrun.coordinator.loop.Loop;
import jrun.linux.TcpTable;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.FromAgent;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Liveness;
import org.jspecify.annotations.Nullable;

/**
 * A coordinator's agents: which host has which, and whom their messages are for. A plain launch has a pool for one job,
 * and {@code jrun up} leaves one running.
 */
public final class Pool implements Agents {
    private final Loop loop;
    private final BootstrapOptions access;
    private final Starter starter;
    private final Map<Host, AgentEntry> byHost = new LinkedHashMap<>();
    private final Map<Integer, AgentEntry> members = new LinkedHashMap<>();
    private final Set<PoolListener> users = new LinkedHashSet<>();
    private final Map<Integer, PoolListener> jobs = new HashMap<>();
    private final Map<Integer, CompletableFuture<Reply>> questions = new ConcurrentHashMap<>();
    private BiConsumer<Integer, FromAgent> recipient = this::dispatch;
    private @Nullable AgentEntry thisMachine;
    private boolean beating;
    private int lastNumber;

    /** {@code access} settles how agents call back. How a host is logged in to comes with each request for it. */
    public Pool(Loop loop, BootstrapOptions access) {
        this(loop, access, switchboard -> new AgentLauncher(loop, access, switchboard));
    }

    Pool(Loop loop, BootstrapOptions access, Function<Switchboard, Starter> starters) {
        this.loop = loop;
        this.access = access;
        starter = starters.apply(new Board());
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void acquire(Collection<Host> hosts, Logins logins, PoolListener user) {
        users.add(user);
        var missing = new ArrayList<>(hosts);
        missing.removeIf(byHost::containsKey);
        if (!missing.isEmpty()) {
            logins.expect(missing, signal -> loop.execute(() -> signalThisMachine(signal)));
        }
        var remote = new ArrayList<AgentEntry>();
        for (Host host : hosts) {
            AgentEntry member = byHost.containsKey(host) ? byHost.get(host) : inProcess(host, logins);
            if (member == null) {
                member = enrol(host);
                remote.add(member);
            }
            await(member, new AgentEntry.Waiter(host, user));
        }
        if (access.fanout() > 0 && remote.size() > access.fanout() && !logins.startsAllAtOnce()) {
            Subtree.divide(remote, access.fanout()).forEach(group -> branch(group, logins));
        } else {
            remote.forEach(member -> starter.logIn(member.number, member.host, false, logins, logins.timeout()));
        }
        if (!remote.isEmpty() && !beating) {
            beating = true;
            scheduleBeat();
        }
    }

    @Override
    public int newWorld(PoolListener user) {
        jobs.put(++lastNumber, user);
        return lastNumber;
    }

    @Override
    public void leave(PoolListener user) {
        users.remove(user);
        jobs.values().removeIf(user::equals);
    }

    @Override
    public void send(int agent, ToAgent message) {
        AgentEntry member = members.get(agent);
        if (member != null && member.link != null) {
            member.link.send(message);
        }
    }

    @Override
    public void abandon(int agent) {
        AgentEntry member = members.get(agent);
        if (member != null && users.size() <= 1) {
            lose(member, "its agent stopped answering");
            starter.abort(agent);
        }
    }

    @Override
    public CompletableFuture<Reply> ask(int agent, Question question, Duration timeout) {
        var reply = new CompletableFuture<Reply>();
        loop.execute(() -> {
            int number = ++lastNumber;
            questions.put(number, reply);
            reply.thenRun(() -> questions.remove(number));
            if (members.containsKey(agent)) {
                send(agent, new ToAgent.Ask(number, question));
            } else {
                reply.complete(new Reply.Unavailable("its agent is gone"));
            }
        });
        return reply.completeOnTimeout(
                new Reply.Unavailable("its agent did not answer"), timeout.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The hosts that have an agent now. */
    public Map<Host, Agent> agents() {
        var agents = new LinkedHashMap<Host, Agent>();
        byHost.forEach((host, member) -> {
            if (member.agent != null) {
                agents.put(host, member.agent);
            }
        });
        return agents;
    }

    /** Ends every agent, and waits a while for them to be gone. Not for the loop's thread. */
    public void close() {
        CompletableFuture.runAsync(this::dismissAll, loop).join();
        starter.awaitAll();
    }

    /** Has agents' news and answers go here, and not to the pool's users. */
    void divert(BiConsumer<Integer, FromAgent> elsewhere) {
        recipient = elsewhere;
    }

    /** Slurm's signals skip the batch step, which is where this machine's ranks run. */
    private void signalThisMachine(int signal) {
        if (thisMachine != null) {
            for (int job : jobs.keySet()) {
                send(thisMachine.number, new ToAgent.ForWorld(job, new ToAgent.Signal(signal)));
            }
        }
    }

    private void dismissAll() {
        users.clear();
        starter.dismissAll();
        for (AgentEntry member : members.values()) {
            if (member.link != null && member.follows == null) {
                member.link.send(new ToAgent.Shutdown());
            }
        }
        members.clear();
    }

    private AgentEntry enrol(Host host) {
        var member = new AgentEntry(++lastNumber, host);
        members.put(member.number, member);
        return member;
    }

    /** This process can neither change its group nor join a job step, so then even this host gets a separate agent. */
    private @Nullable AgentEntry inProcess(Host host, Logins logins) {
        if (access.group() != null || logins.isInStep(host)) {
            return null;
        } else if (access.launcher() == BootstrapOptions.Launcher.LOCAL) {
            return startHere(host, host.name());
        }
        return ThisMachine.isNamed(host) ? thisMachine(host) : null;
    }

    private AgentEntry thisMachine(Host host) {
        if (thisMachine == null || !members.containsKey(thisMachine.number)) {
            thisMachine = startHere(host, null);
        }
        return thisMachine;
    }

    private AgentEntry startHere(Host host, @Nullable String pretendedName) {
        AgentEntry member = enrol(host);
        starter.startHere(member.number, pretendedName);
        return member;
    }

    /** The group's first host relays for the rest, unless it is slow to come up. */
    private void branch(List<AgentEntry> group, Logins logins) {
        AgentEntry relay = group.getFirst();
        if (group.size() > 1) {
            var branch = new Subtree(loop, relay, logins);
            relay.leads = branch;
            branch.followers.addAll(group.subList(1, group.size()));
            branch.followers.forEach(follower -> follower.follows = branch);
            loop.after(branch.share().toMillis(), () -> {
                if (relay.agent == null) {
                    disband(relay, "");
                }
            });
        }
        starter.logIn(relay.number, relay.host, group.size() > 1, logins, logins.timeout());
    }

    private void disband(AgentEntry relay, String why) {
        Subtree branch = relay.leads;
        relay.leads = null;
        if (branch != null) {
            List.copyOf(branch.followers).forEach(follower -> cutOff(follower, branch, why));
        }
    }

    /** An agent that its relay never started gets a login from here. */
    private void cutOff(AgentEntry follower, Subtree branch, String why) {
        branch.followers.remove(follower);
        follower.follows = null;
        if (isAwaited(follower)) {
            follower.link = null;
            starter.logIn(follower.number, follower.host, false, branch.logins, branch.timeLeft());
        } else if (members.containsKey(follower.number)) {
            lose(follower, why);
        }
    }

    private void await(AgentEntry member, AgentEntry.Waiter waiter) {
        if (!member.equals(byHost.put(waiter.host(), member))) {
            member.names.add(waiter.host());
        }
        if (member.agent == null) {
            member.waiters.add(waiter);
        } else if (users.contains(waiter.user())) {
            waiter.user().ready(waiter.host(), member.agent);
        }
    }

    private boolean isAwaited(AgentEntry member) {
        return member.agent == null && members.containsKey(member.number);
    }

    /** The member is waited for no longer, one way or another. */
    private void settle(AgentEntry member, Consumer<AgentEntry.Waiter> tell) {
        starter.settle(member.number);
        var waiters = List.copyOf(member.waiters);
        member.waiters.clear();
        waiters.forEach(tell);
    }

    private void remove(AgentEntry member) {
        members.remove(member.number);
        member.names.forEach(byHost::remove);
        if (member.follows != null) {
            member.follows.followers.remove(member);
        }
    }

    private void fail(AgentEntry member, LoginFailure failure) {
        remove(member);
        starter.abort(member.number);
        settle(member, waiter -> {
            if (users.contains(waiter.user())) {
                waiter.user().failed(waiter.host(), failure);
            }
        });
        disband(member, "");
    }

    /** Its login is left open, and ends when the agent's watchdog has swept the host. */
    private void lose(AgentEntry member, String why) {
        remove(member);
        String printed = starter.printed(member.number);
        if (member.link != null) {
            member.link.close();
        }
        String report = printed.isBlank() ? why : why + "\nThe login's last words there:\n" + printed.indent(2);
        List.copyOf(users).forEach(user -> user.lost(member.number, report));
        disband(member, "its relay " + member.host.name() + " is lost: " + report);
    }

    private void scheduleBeat() {
        long lostMillis = access.lostTimeout().toMillis();
        loop.after(Liveness.intervalMillis(lostMillis), () -> {
            var table = new ArrayList<TcpTable.Entry>();
            for (AgentEntry member : List.copyOf(members.values())) {
                if (member.link != null && member.link.beat(() -> readOnce(table))) {
                    lose(
                            member,
                            "it is cut off: nothing sent to it was acknowledged within --lost-timeout ("
                                    + lostMillis / 1000.0 + " s)");
                    starter.abort(member.number);
                }
            }
            scheduleBeat();
        });
    }

    private static List<TcpTable.Entry> readOnce(List<TcpTable.Entry> table) {
        if (table.isEmpty()) {
            table.addAll(TcpTable.read());
        }
        return table;
    }

    private void checkIn(AgentEntry member, Link link, FromAgent.CheckIn hello) {
        member.link = link;
        member.agent = new Agent(
                member.number,
                hello.machine(),
                hello.hostName(),
                hello.pid(),
                link instanceof LocalAgent,
                link.route());
        if (member.leads != null) {
            member.leads.recruit();
        }
        settle(member, waiter -> await(member, waiter));
    }

    private void received(AgentEntry member, FromAgent message) {
        if (message instanceof FromAgent.MessageBatch several) {
            several.messages().forEach(each -> received(member, each));
        } else if (message instanceof FromAgent.Forwarded forwarded) {
            forwarded.parcels().forEach(parcel -> unpack(member, parcel));
        } else if (!(message instanceof FromAgent.Heartbeat)) {
            recipient.accept(member.number, message);
        }
    }

    private void unpack(AgentEntry relay, FromAgent.Parcel parcel) {
        AgentEntry follower = members.get(parcel.agent());
        Subtree branch = relay.leads;
        if (follower == null || branch == null || !branch.equals(follower.follows)) {
            return;
        }
        if (parcel.message() instanceof FromAgent.CheckIn hello) {
            checkIn(follower, branch.linkTo(follower.number), hello);
        } else if (parcel.message() instanceof FromAgent.Gone gone) {
            cutOff(follower, branch, gone.why());
        } else {
            received(follower, parcel.message());
        }
    }

    private void dispatch(int agent, FromAgent message) {
        if (message instanceof FromAgent.OfWorld news) {
            PoolListener user = jobs.get(news.world());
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

    private final class Board implements Switchboard {
        private final Map<Integer, byte[]> secrets = new ConcurrentHashMap<>();

        @Override
        public void expect(int agent, byte @Nullable [] secret) {
            secrets.compute(agent, (number, old) -> secret);
        }

        @Override
        public byte @Nullable [] secretOf(int agent) {
            return secrets.get(agent);
        }

        @Override
        public void progressed(int agent, String step) {
            ifAwaited(agent, member -> member.waiters.stream()
                    .filter(waiter -> users.contains(waiter.user()))
                    .forEach(waiter -> waiter.user().progressed(waiter.host(), step)));
        }

        @Override
        public void isThisMachine(int agent) {
            ifAwaited(agent, member -> {
                remove(member);
                settle(member, waiter -> await(thisMachine(member.host), waiter));
                disband(member, "");
            });
        }

        @Override
        public void failed(int agent, LoginFailure why) {
            ifAwaited(agent, member -> fail(member, why));
        }

        @Override
        public void received(int agent, Link link, FromAgent message) {
            loop.execute(() -> {
                AgentEntry member = members.get(agent);
                if (member != null && member.link == null && message instanceof FromAgent.CheckIn hello) {
                    checkIn(member, link, hello);
                } else if (member != null && link.equals(member.link)) {
                    Pool.this.received(member, message);
                } else if (message instanceof FromAgent.CheckIn) {
                    link.close();
                }
            });
        }

        @Override
        public void closed(int agent, Link link, String why) {
            loop.execute(() -> {
                AgentEntry member = members.get(agent);
                if (member != null && link.equals(member.link)) {
                    lose(member, why);
                } else if (member != null && link instanceof LocalAgent) {
                    fail(member, new LoginFailure(LoginFailure.Cause.AGENT_FAILED, why));
                }
            });
        }

        private void ifAwaited(int agent, Consumer<AgentEntry> action) {
            loop.execute(() -> {
                AgentEntry member = members.get(agent);
                if (member != null && member.agent == null) {
                    action.accept(member);
                }
            });
        }
    }
}
