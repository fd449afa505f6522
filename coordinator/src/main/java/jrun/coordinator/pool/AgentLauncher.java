package jrun.coordinator.pool;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import jrun.bootstrap.Logins;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.loop.Loop;
import jrun.linux.Entropy;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/** Starts real agents: hands each a secret, logs in, and keeps the deadline for its check-in. */
final class AgentLauncher implements Starter {
    /** An agent's login and connection take no more than this, with room left for everything else. */
    private static final int DESCRIPTORS_PER_AGENT = 10;

    private static final long EXIT_WAIT_NANOS = 4_000_000_000L;

    private final Loop loop;
    private final BootstrapOptions access;
    private final Switchboard pool;
    private final LoginThrottle gate;
    private final Map<Integer, AgentProcess> processes = new ConcurrentHashMap<>();
    private final Map<Integer, Future<?>> deadlines = new HashMap<>();
    private @Nullable CheckInServer server;
    private boolean listening;
    private long descriptors = CallerProcess.attributesOf("self").soft().get(Limit.OPEN_FILES.ordinal());

    AgentLauncher(Loop loop, BootstrapOptions access, Switchboard pool) {
        this.loop = loop;
        this.access = access;
        this.pool = pool;
        gate = new LoginThrottle(loop);
    }

    @Override
    public void logIn(int agent, Host host, boolean relay, Logins logins, Duration timeout) {
        if (!listening) {
            listening = true;
            Loop.background("listen", this::listenEarly);
        }
        Runnable login = () -> {
            // A little is kept back, so that the report is out within the timeout too.
            long allowed = timeout.toMillis() - Math.min(timeout.toMillis() / 10, 500);
            var remote = new AgentLogin(host, relay, logins, allowed, pool, new Recruit(agent));
            track(agent, remote);
            watchDeadline(agent, remote);
            pool.progressed(agent, "logging in");
            remote.start();
        };
        if (logins.startsAllAtOnce()) {
            login.run();
        } else {
            gate.enter(agent, login);
        }
    }

    @Override
    public void startHere(int agent, @Nullable String pretendedName) {
        track(agent, new LocalAgent(pool, agent, pretendedName));
    }

    @Override
    public void settle(int agent) {
        pool.expect(agent, null);
        Future<?> deadline = deadlines.remove(agent);
        if (deadline != null) {
            deadline.cancel(false);
        }
        gate.leave(agent);
    }

    @Override
    public String printed(int agent) {
        AgentProcess process = processes.get(agent);
        return process == null ? "" : process.printed();
    }

    @Override
    public void abort(int agent) {
        AgentProcess process = processes.get(agent);
        if (process != null) {
            process.abort();
        }
    }

    @Override
    public void dismissAll() {
        gate.clear();
        processes.forEach((agent, process) -> {
            if (deadlines.containsKey(agent) || process instanceof LocalAgent) {
                settle(agent);
                process.dismiss();
            }
        });
    }

    @Override
    public void awaitAll() {
        long deadline = System.nanoTime() + EXIT_WAIT_NANOS;
        for (AgentProcess process : List.copyOf(processes.values())) {
            try {
                process.ended().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException | ExecutionException | TimeoutException tooSlow) {
                process.abort();
            }
        }
        synchronized (this) {
            if (server != null) {
                server.close();
            }
        }
    }

    /** Netty loads while the logins are under way. */
    private void listenEarly() {
        try {
            server();
        } catch (LoginFailure reportedLater) {
            // Each login tries again, and fails with it.
        }
    }

    private void track(int agent, AgentProcess process) {
        processes.put(agent, process);
        process.ended().thenRun(() -> processes.remove(agent, process));
        if (descriptors != Limit.UNLIMITED && (processes.size() + 5L) * DESCRIPTORS_PER_AGENT > descriptors) {
            descriptors = Limit.UNLIMITED;
            Limit.OPEN_FILES.setSoft(Limit.UNLIMITED);
        }
    }

    /** The deadline moves while jrun is being copied to the host. */
    private void watchDeadline(int agent, AgentLogin remote) {
        deadlines.put(agent, loop.timer(remote.millisLeft() + 1, () -> {
            if (remote.millisLeft() > 0) {
                watchDeadline(agent, remote);
            } else {
                pool.failed(agent, remote.overdue());
            }
        }));
    }

    private synchronized CheckInServer server() throws LoginFailure {
        if (server == null) {
            server = new CheckInServer(pool, access);
        }
        return server;
    }

    private final class Recruit implements AgentLogin.Owner {
        private final int agent;
        private final byte[] secret = Entropy.bytes(32);

        Recruit(int agent) {
            this.agent = agent;
            pool.expect(agent, secret);
        }

        @Override
        public Ticket ticket() throws LoginFailure {
            CheckInServer open = server();
            return new Ticket(
                    Installation.build(),
                    agent,
                    secret,
                    access.lostTimeout().toMillis(),
                    open.port(),
                    open.addresses());
        }

        @Override
        public void isThisMachine() {
            pool.isThisMachine(agent);
        }

        @Override
        public void loggedIn() {
            loop.execute(gate::progressed);
            pool.progressed(agent, PoolListener.LOGGED_IN);
        }

        @Override
        public void ended(LoginFailure why) {
            pool.failed(agent, why);
        }
    }
}
