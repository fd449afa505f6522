package jrun.coordinator.pool;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import jrun.bootstrap.Logins;
import jrun.bootstrap.ThisMachine;
import jrun.bootstrap.install.AgentInstaller;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.bootstrap.shell.Tail;
import jrun.coordinator.loop.Loop;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/** The login that runs one host's agent, on a thread of its own from the first attempt until the agent has exited. */
final class AgentLogin implements AgentProcess {
    /** What the login's thread needs from the pool, and tells it. */
    interface Owner {
        Ticket ticket() throws LoginFailure;

        void isThisMachine();

        void loggedIn();

        /** The login is over. That is a failure unless the agent has checked in. */
        void ended(LoginFailure why);
    }

    private final Host host;
    private final boolean relay;
    private final Logins logins;
    private final Switchboard pool;
    private final Owner owner;
    private final long timeoutMillis;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile long deadlineNanos;
    private volatile @Nullable AgentInstaller delivery;
    private volatile Tail stderr = new Tail();
    private volatile @Nullable RemoteShell shell;
    private volatile @Nullable LoginFailure lastFailure;
    private volatile boolean spoke;
    private volatile boolean unwanted;
    private boolean here;

    /** A {@code relay} also starts other agents and carries their messages. */
    AgentLogin(Host host, boolean relay, Logins logins, long timeoutMillis, Switchboard pool, Owner owner) {
        this.host = host;
        this.relay = relay;
        this.logins = logins;
        this.pool = pool;
        this.owner = owner;
        this.timeoutMillis = timeoutMillis;
        restartClock();
    }

    void start() {
        Loop.background("login " + host.name(), () -> {
            try {
                here = logins.access().launcher() == BootstrapOptions.Launcher.LOCAL
                        || logins.isBatchNode(host)
                        || (!logins.isInStep(host) && (ThisMachine.isNamed(host) || ThisMachine.isResolved(host)));
                if (here && logins.access().group() == null) {
                    owner.isThisMachine();
                } else {
                    owner.ended(attemptUntilDeadline());
                }
            } catch (InterruptedException | RuntimeException | Error failure) {
                owner.ended(new LoginFailure(Cause.SSH_FAILED, failure.toString()));
            } finally {
                ended.complete(null);
            }
        });
    }

    /** Until the deadline, which moves while jrun is being copied to the host. */
    long millisLeft() {
        AgentInstaller copy = delivery;
        return copy != null && copy.isPacking() ? timeoutMillis : (deadlineNanos - System.nanoTime()) / 1_000_000;
    }

    /** Why the agent has not checked in by the deadline. */
    LoginFailure overdue() {
        AgentInstaller copy = delivery;
        LoginFailure known = copy == null ? null : copy.failure(printed());
        if (known == null && spoke) {
            return new LoginFailure(Cause.AGENT_SILENT, printed());
        }
        known = known == null ? lastFailure : known;
        return known == null
                ? new LoginFailure(logins.isInStep(host) ? Cause.STEP_LATE : Cause.TIMED_OUT, printed())
                : known;
    }

    @Override
    public CompletableFuture<Void> ended() {
        return ended;
    }

    @Override
    public void dismiss() {
        unwanted = true;
        RemoteShell open = shell;
        AgentInstaller copy = delivery;
        if (open == null || !spoke || (copy != null && copy.isUnderWay())) {
            abort();
        } else {
            Loop.background("dismiss " + host.name(), () -> closeQuietly(open.stdin()));
        }
    }

    @Override
    public void abort() {
        unwanted = true;
        RemoteShell open = shell;
        if (open == null) {
            // An attempt that is still connecting has started nothing, and will see that it is unwanted.
            ended.complete(null);
        } else {
            open.abort();
        }
    }

    @Override
    public String printed() {
        return stderr.text();
    }

    private LoginFailure attemptUntilDeadline() throws InterruptedException {
        for (long pause = 50; ; pause = Math.min(pause * 2, 800)) {
            LoginFailure failure;
            try {
                failure = attend(
                        here ? logins.openHere() : logins.open(host, Math.clamp(millisLeft(), 1, Integer.MAX_VALUE)));
            } catch (LoginFailure refused) {
                failure = refused;
            }
            lastFailure = failure;
            spoke = spoke && failure.kind() != Cause.NEEDS_OWN_STEP;
            // Hosts behind one jump host must not all come back at the same moment.
            long wait = pause / 2 + (long) (Math.random() * pause);
            if (unwanted || spoke || !failure.kind().mayPass() || wait >= millisLeft()) {
                return failure;
            }
            Thread.sleep(wait);
        }
    }

    private LoginFailure attend(RemoteShell opened) throws InterruptedException, LoginFailure {
        shell = opened;
        stderr = new Tail();
        Thread errors = Loop.background("stderr " + host.name(), () -> keepTail(opened));
        try {
            if (unwanted) {
                opened.abort();
            }
            Ticket ticket = owner.ticket();
            try {
                opened.stdin().write(RemoteCommand.input(relay, logins.access().group(), ticket));
                opened.stdin().flush();
            } catch (IOException alreadyEnded) {
                // What it printed says why.
            }
            var copy = new AgentInstaller(
                    opened, RemoteCommand.agentInput(relay, logins.access().group(), ticket), this::restartClock);
            delivery = copy;
            var stdout = new LoginOutput(opened, pool, ticket.lostMillis(), copy, () -> {
                spoke = true;
                owner.loggedIn();
            });
            stdout.readToEnd();
            errors.join();
            LoginFailure uncopied = copy.failure(printed());
            return uncopied == null ? opened.explain(printed().isBlank() ? stdout.noise() : printed()) : uncopied;
        } finally {
            opened.abort();
            AgentInstaller copy = delivery;
            if (copy != null) {
                copy.stop();
            }
            errors.join();
            opened.close();
            shell = null;
        }
    }

    private void keepTail(RemoteShell opened) {
        byte[] buffer = new byte[1024];
        try {
            for (int count = opened.stderr().read(buffer);
                    count >= 0;
                    count = opened.stderr().read(buffer)) {
                stderr.add(buffer, count);
            }
        } catch (IOException dropped) {
            // The same as its end.
        }
    }

    private void restartClock() {
        deadlineNanos = System.nanoTime() + timeoutMillis * 1_000_000;
    }

    private static void closeQuietly(OutputStream stream) {
        try {
            stream.close();
        } catch (IOException dropped) {
            // Then the agent has lost its stdin anyway.
        }
    }
}
