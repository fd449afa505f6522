package jrun.coordinator.pool;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.loop.Loop;
import jrun.linux.Entropy;
import jrun.linux.Installation;
import jrun.linux.Limit;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/** Starts real agents: hands each a secret, logs in, and keeps the deadline for its check-in. */
final class AgentLauncher implements Starter {
    /** A generous bound on the file descriptors that one agent's login and connection use. */
    private static final int DESCRIPTORS_PER_AGENT = 10;

    private static final long EXIT_WAIT_NANOS = 4_000_000_000L;

    private final Loop loop;
    private final BootstrapOptions access;
    private final Consumer<PoolEvent> pool;
    private final LoginThrottle throttle;
    private final Map<Integer, AgentProcess> processes = new ConcurrentHashMap<>();
    private final Map<Integer, byte[]> secrets = new ConcurrentHashMap<>();
    private final Map<Integer, Future<?>> deadlines = new HashMap<>();
    private @Nullable CheckInServer server;
    private boolean listening;
    private long descriptors = CallerProcess.attributesOf("self").soft().get(Limit.OPEN_FILES.ordinal());

    AgentLauncher(Loop loop, BootstrapOptions access, Consumer<PoolEvent> pool) {
        this.loop = loop;
        this.access = access;
        this.pool = pool;
        throttle = new LoginThrottle(loop);
    }

    @Override
    public void logIn(PoolEffect.LogIn request) {
        if (!listening) {
            listening = true;
            Loop.background("listen", this::listenEarly);
        }
        Runnable login = () -> {
            byte[] secret = Entropy.bytes(32);
            secrets.put(request.agent(), secret);
            var remote = new AgentLogin(request, secret, this, this::post);
            track(request.agent(), remote);
            watchDeadline(request.agent(), remote);
            pool.accept(new PoolEvent.Progressed(request.agent(), PoolListener.Step.LOGGING_IN));
            remote.start();
        };
        if (request.logins().startsAllAtOnce()) {
            login.run();
        } else {
            throttle.enter(request.agent(), login);
        }
    }

    @Override
    public void startHere(PoolEffect.StartHere start) {
        track(start.agent(), new LocalAgent(pool, start.agent(), start.pretendedName()));
    }

    @Override
    public void stopWaiting(int agent) {
        secrets.remove(agent);
        Future<?> deadline = deadlines.remove(agent);
        if (deadline != null) {
            deadline.cancel(false);
        }
        throttle.leave(agent);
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
        throttle.clear();
        processes.forEach((agent, process) -> {
            if (deadlines.containsKey(agent) || process instanceof LocalAgent) {
                stopWaiting(agent);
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

    /** What an agent needs to call back. It blocks until the check-in port is open. */
    Ticket ticket(int agent, byte[] secret) throws LoginFailure {
        CheckInServer open = server();
        long lostMillis = access.lostTimeout().toMillis();
        return new Ticket(Installation.build(), agent, secret, lostMillis, open.port(), open.addresses());
    }

    /** A link on which any agent that is being waited for can check in. Any thread may call it. */
    SealedLink link(SealedLink.Carrier carrier, Liveness liveness) {
        return new SealedLink(pool, secrets, carrier, liveness);
    }

    private void post(PoolEvent fromLogin) {
        if (fromLogin instanceof PoolEvent.Progressed) {
            loop.execute(throttle::progressed);
        }
        pool.accept(fromLogin);
    }

    /** Netty is slow to load, so that happens while the first logins are under way. */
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
                pool.accept(new PoolEvent.LoginEnded(agent, remote.overdue()));
            }
        }));
    }

    private synchronized CheckInServer server() throws LoginFailure {
        if (server == null) {
            server = new CheckInServer(this, access);
        }
        return server;
    }
}
