package jrun.launcher.pool;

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
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jrun.launcher.login.LoginFailure;
import jrun.launcher.login.Logins;
import jrun.launcher.request.Access;
import jrun.launcher.request.Host;
import jrun.linux.Entropy;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.linux.TcpTable;
import jrun.protocol.FromAgent;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/** A coordinator's agents. A plain launch has a pool for one job, and {@code jrun up} leaves one running. */
public final class Pool implements Agents {
    /** Past this many agents, the usual soft limit of 1,024 descriptors comes near. */
    private static final int MANY_AGENTS = 100;

    private static final long EXIT_WAIT_MILLIS = 4000;

    private final Loop loop;
    private final Access access;
    private final LoginGate gate;
    private final Switchboard switchboard = new Board();
    private final Map<Host, Member> byHost = new LinkedHashMap<>();
    private final Map<Integer, Member> members = new LinkedHashMap<>();
    private final Map<Integer, byte[]> expectedSecrets = new ConcurrentHashMap<>();
    private final Set<AgentProcess> processes = ConcurrentHashMap.newKeySet();
    private final Set<PoolUser> users = new LinkedHashSet<>();
    private final Map<Integer, PoolUser> jobs = new HashMap<>();
    private final Map<Integer, CompletableFuture<Reply>> questions = new ConcurrentHashMap<>();
    private @Nullable Member thisMachine;
    private @Nullable CheckInServer server;
    private boolean beating;
    private int lastNumber;

    /** {@code access} settles how agents call back. How a host is logged in to comes with each request for it. */
    public Pool(Loop loop, Access access) {
        this.loop = loop;
        this.access = access;
        gate = new LoginGate(loop);
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void acquire(Collection<Host> hosts, Logins logins, PoolUser user) {
        users.add(user);
        if (members.size() + hosts.size() > MANY_AGENTS) {
            Limit.OPEN_FILES.setSoft(Limit.UNLIMITED);
        }
        for (Host host : hosts) {
            Member member = byHost.get(host);
            await(member == null ? recruit(host, logins) : member, new Member.Waiter(host, user));
        }
    }

    @Override
    public int newJob(PoolUser user) {
        jobs.put(++lastNumber, user);
        return lastNumber;
    }

    @Override
    public void leave(PoolUser user) {
        users.remove(user);
        jobs.values().removeIf(user::equals);
    }

    @Override
    public void send(int agent, ToAgent message) {
        Member member = members.get(agent);
        if (member != null && member.link != null) {
            member.link.send(message);
        }
    }

    @Override
    public CompletableFuture<Reply> ask(int agent, Question question, Duration timeout) {
        var reply = new CompletableFuture<Reply>();
        loop.execute(() -> {
            int number = ++lastNumber;
            questions.put(number, reply);
            var _ = reply.thenRun(() -> questions.remove(number));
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
        long deadline = System.nanoTime() + EXIT_WAIT_MILLIS * 1_000_000;
        for (AgentProcess process : List.copyOf(processes)) {
            try {
                process.ended().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException | ExecutionException | TimeoutException tooSlow) {
                process.abort();
            }
        }
    }

    @Override
    public void abandon(int agent) {
        Member member = members.get(agent);
        if (member != null) {
            lose(member, "its agent stopped answering", true);
        }
    }

    private void dismissAll() {
        gate.clear();
        users.clear();
        expectedSecrets.clear();
        for (Member member : members.values()) {
            if (member.link != null) {
                member.link.send(new ToAgent.Shutdown());
            } else if (member.process != null) {
                member.process.dismiss();
            }
        }
        members.clear();
    }

    private void await(Member member, Member.Waiter waiter) {
        byHost.put(waiter.host(), member);
        if (member.agent == null) {
            member.waiters.add(waiter);
        } else if (users.contains(waiter.user())) {
            waiter.user().ready(waiter.host(), member.agent);
        }
    }

    private Member recruit(Host host, Logins logins) {
        // This process cannot change its group, so with -sg the launching host gets a separate agent too.
        if (access.group() == null && access.launcher() == Access.Launcher.LOCAL) {
            return startLocal(host, host.name());
        } else if (access.group() == null && ThisMachine.isNamed(host)) {
            return thisMachine(host);
        }
        Member member = enrol(host);
        gate.enter(member.number, () -> logIn(member, logins));
        return member;
    }

    private Member enrol(Host host) {
        var member = new Member(++lastNumber, host);
        members.put(member.number, member);
        return member;
    }

    private Member thisMachine(Host host) {
        if (thisMachine == null || !members.containsKey(thisMachine.number)) {
            thisMachine = startLocal(host, null);
        }
        return thisMachine;
    }

    private Member startLocal(Host host, @Nullable String pretendedName) {
        Member member = enrol(host);
        track(member, new LocalAgent(switchboard, member.number, pretendedName));
        return member;
    }

    private void track(Member member, AgentProcess process) {
        member.process = process;
        processes.add(process);
        var _ = process.ended().thenRun(() -> processes.remove(process));
    }

    private void logIn(Member member, Logins logins) {
        // A little is kept back, so that the report is out within the timeout too.
        long timeout = logins.timeout().toMillis();
        long allowed = timeout - Math.min(timeout / 10, 500);
        byte[] secret = Entropy.bytes(32);
        expectedSecrets.put(member.number, secret);
        var login = new RemoteAgent(member.host, logins, allowed, switchboard, new Recruit(member, secret));
        track(member, login);
        member.deadline = loop.timer(allowed, () -> fail(member, login.overdue()));
        tell(member, "logging in");
        login.start();
        if (!beating) {
            beating = true;
            scheduleBeat();
        }
    }

    private void tell(Member member, String step) {
        gate.progressed();
        for (Member.Waiter waiter : member.waiters) {
            if (users.contains(waiter.user())) {
                waiter.user().progressed(waiter.host(), step);
            }
        }
    }

    /** The member waits no longer, one way or the other. */
    private List<Member.Waiter> settle(Member member) {
        expectedSecrets.remove(member.number);
        if (member.deadline != null) {
            member.deadline.cancel(false);
        }
        gate.leave(member.number);
        var waiters = new ArrayList<>(member.waiters);
        member.waiters.clear();
        return waiters;
    }

    private boolean isAwaited(Member member) {
        return member.agent == null && members.containsKey(member.number);
    }

    private void remove(Member member) {
        members.remove(member.number);
        byHost.values().removeIf(member::equals);
    }

    private void checkIn(Member member, Link link, FromAgent.CheckIn hello) {
        member.link = link;
        member.agent = new Agent(
                member.number,
                hello.machine(),
                hello.hostName(),
                hello.pid(),
                link instanceof LocalAgent,
                link.route());
        settle(member).forEach(waiter -> await(member, waiter));
    }

    private void fail(Member member, LoginFailure failure) {
        if (isAwaited(member)) {
            remove(member);
            if (member.process != null) {
                member.process.abort();
            }
            for (Member.Waiter waiter : settle(member)) {
                if (users.contains(waiter.user())) {
                    waiter.user().failed(waiter.host(), failure);
                }
            }
        }
    }

    private void lose(Member member, String why, boolean unreachable) {
        remove(member);
        String printed = member.process == null ? "" : member.process.printed();
        if (member.link != null) {
            member.link.close();
        }
        // Otherwise the login stays until the agent's watchdog has swept the host.
        if (unreachable && member.process != null) {
            member.process.abort();
        }
        String report = printed.isBlank() ? why : why + "\nThe login's last words there:\n" + printed.indent(2);
        List.copyOf(users).forEach(user -> user.lost(member.number, report));
    }

    private void scheduleBeat() {
        long lostMillis = access.lostTimeout().toMillis();
        loop.after(Liveness.intervalMillis(lostMillis), () -> {
            var table = new ArrayList<TcpTable.Entry>();
            for (Member member : List.copyOf(members.values())) {
                if (member.link != null && member.link.beat(() -> readOnce(table))) {
                    lose(
                            member,
                            "it is cut off: nothing sent to it was acknowledged within --lost-timeout ("
                                    + lostMillis / 1000.0 + " s)",
                            true);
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

    private void received(int agent, Link link, FromAgent message) {
        Member member = members.get(agent);
        if (member != null && member.link == null && message instanceof FromAgent.CheckIn hello) {
            checkIn(member, link, hello);
        } else if (member == null || !link.equals(member.link)) {
            link.close();
        } else if (message instanceof FromAgent.OfJob news) {
            PoolUser user = jobs.get(news.job());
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

    private synchronized CheckInServer server() throws LoginFailure {
        if (server == null) {
            server = new CheckInServer(switchboard, access);
        }
        return server;
    }

    private final class Board implements Switchboard {
        @Override
        public byte @Nullable [] secretOf(int agent) {
            return expectedSecrets.get(agent);
        }

        @Override
        public void received(int agent, Link link, FromAgent message) {
            loop.execute(() -> Pool.this.received(agent, link, message));
        }

        @Override
        public void closed(int agent, Link link, String why) {
            loop.execute(() -> {
                Member member = members.get(agent);
                if (member != null && link.equals(member.link)) {
                    lose(member, why, false);
                } else if (member != null && link instanceof LocalAgent) {
                    fail(member, new LoginFailure(LoginFailure.Cause.AGENT_FAILED, why));
                }
            });
        }
    }

    private final class Recruit implements RemoteAgent.Owner {
        private final Member member;
        private final byte[] secret;

        Recruit(Member member, byte[] secret) {
            this.member = member;
            this.secret = secret;
        }

        @Override
        public Ticket ticket() throws LoginFailure {
            CheckInServer open = server();
            return new Ticket(
                    Installation.build(),
                    member.number,
                    secret,
                    access.lostTimeout().toMillis(),
                    open.port(),
                    open.addresses());
        }

        @Override
        public void isThisMachine() {
            loop.execute(() -> {
                if (isAwaited(member)) {
                    remove(member);
                    settle(member).forEach(waiter -> await(thisMachine(member.host), waiter));
                }
            });
        }

        @Override
        public void loggedIn() {
            loop.execute(() -> tell(member, "logged in"));
        }

        @Override
        public void ended(LoginFailure why) {
            loop.execute(() -> fail(member, why));
        }
    }
}
