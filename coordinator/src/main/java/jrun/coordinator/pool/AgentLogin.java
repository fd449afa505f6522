package jrun.coordinator.pool;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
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
    /** Each attempt goes through these in order. Only the login's own thread changes the stage. */
    private sealed interface Stage {
        Tail stderr();
    }

    /** No shell is open. {@code failure} and {@code stderr} are from the previous attempt. */
    private record Connecting(Tail stderr, @Nullable LoginFailure failure) implements Stage {}

    /** A shell is open, but the host is not yet known to have let the user in. */
    private record Opened(Tail stderr, @Nullable LoginFailure failure, RemoteShell shell) implements Stage {}

    private record LoggedIn(Tail stderr, RemoteShell shell, AgentInstaller installer) implements Stage {}

    private final PoolEffect.LogIn request;
    private final Host host;
    private final Logins logins;
    private final byte[] secret;
    private final AgentLauncher launcher;
    private final Consumer<PoolEvent> pool;
    private final long timeoutMillis;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile Stage stage = new Connecting(new Tail(), null);
    private volatile long deadlineNanos;
    private volatile boolean cancelled;

    AgentLogin(PoolEffect.LogIn request, byte[] secret, AgentLauncher launcher, Consumer<PoolEvent> pool) {
        this.request = request;
        this.secret = secret;
        this.launcher = launcher;
        this.pool = pool;
        host = request.host();
        logins = request.logins();
        // The login gives up a little early, so that its failure is also reported within the timeout.
        long millis = request.timeout().toMillis();
        timeoutMillis = millis - Math.min(millis / 10, 500);
        restartClock();
    }

    void start() {
        Loop.background("login " + host.name(), () -> {
            try {
                boolean here = logins.access().launcher() == BootstrapOptions.Launcher.LOCAL
                        || logins.isBatchNode(host)
                        || (!logins.isInStep(host) && (ThisMachine.isNamed(host) || ThisMachine.isResolved(host)));
                pool.accept(
                        here && logins.access().group() == null
                                ? new PoolEvent.IsThisMachine(request.agent())
                                : new PoolEvent.LoginEnded(request.agent(), attemptUntilDeadline(here)));
            } catch (InterruptedException | RuntimeException | Error failure) {
                var why = new LoginFailure(Cause.SSH_FAILED, failure.toString());
                pool.accept(new PoolEvent.LoginEnded(request.agent(), why));
            } finally {
                ended.complete(null);
            }
        });
    }

    /** Until the deadline, which moves while jrun is being copied to the host. */
    long millisLeft() {
        boolean packing = stage instanceof LoggedIn in && in.installer.isPacking();
        return packing ? timeoutMillis : (deadlineNanos - System.nanoTime()) / 1_000_000;
    }

    /** Why the agent has not checked in by the deadline. */
    LoginFailure overdue() {
        var late = new LoginFailure(logins.isInStep(host) ? Cause.STEP_LATE : Cause.TIMED_OUT, printed());
        return switch (stage) {
            case Connecting connecting -> requireNonNullElse(connecting.failure, late);
            case Opened opened -> requireNonNullElse(opened.failure, late);
            case LoggedIn in ->
                requireNonNullElse(in.installer.failure(printed()), new LoginFailure(Cause.AGENT_SILENT, printed()));
        };
    }

    @Override
    public CompletableFuture<Void> ended() {
        return ended;
    }

    @Override
    public void dismiss() {
        cancelled = true;
        if (stage instanceof LoggedIn in && !in.installer.isUnderWay()) {
            Loop.background("dismiss " + host.name(), () -> closeQuietly(in.shell.stdin()));
        } else {
            abort();
        }
    }

    @Override
    public void abort() {
        cancelled = true;
        switch (stage) {
            // Nothing runs on the host yet, and the attempt will abort the shell if it gets one.
            case Connecting _ -> ended.complete(null);
            case Opened opened -> opened.shell.abort();
            case LoggedIn in -> in.shell.abort();
        }
    }

    @Override
    public String printed() {
        return stage.stderr().text();
    }

    private LoginFailure attemptUntilDeadline(boolean here) throws InterruptedException {
        LoginFailure failure = null;
        for (long pause = 50; ; pause = Math.min(pause * 2, 800)) {
            try {
                RemoteShell shell =
                        here ? logins.openHere() : logins.open(host, Math.clamp(millisLeft(), 1, Integer.MAX_VALUE));
                stage = new Opened(new Tail(), failure, shell);
                failure = runAgent(shell, stage.stderr());
            } catch (LoginFailure refused) {
                failure = refused;
            }
            boolean retry = stage instanceof LoggedIn
                    ? failure.kind() == Cause.NEEDS_OWN_STEP
                    : failure.kind().mayPass();
            stage = new Connecting(stage.stderr(), failure);
            // Hosts behind one jump host must not all retry at the same moment.
            long wait = pause / 2 + (long) (Math.random() * pause);
            if (cancelled || !retry || wait >= millisLeft()) {
                return failure;
            }
            Thread.sleep(wait);
        }
    }

    /** Returns when the remote command has ended, with what to report if the agent never checked in. */
    private LoginFailure runAgent(RemoteShell shell, Tail stderr) throws InterruptedException, LoginFailure {
        Thread errors = Loop.background("stderr " + host.name(), () -> keepTail(shell, stderr));
        try {
            if (cancelled) {
                shell.abort();
            }
            Ticket ticket = launcher.ticket(request.agent(), secret);
            String group = logins.access().group();
            try {
                shell.stdin().write(RemoteCommand.input(request.relay(), group, ticket));
                shell.stdin().flush();
            } catch (IOException alreadyEnded) {
                // What it printed says why.
            }
            var installer = new AgentInstaller(
                    shell, RemoteCommand.agentInput(request.relay(), group, ticket), this::restartClock);
            var stdout = new LoginOutput(shell, launcher, ticket.lostMillis(), installer, () -> {
                stage = new LoggedIn(stderr, shell, installer);
                pool.accept(new PoolEvent.Progressed(request.agent(), PoolListener.Step.LOGGED_IN));
            });
            stdout.readToEnd();
            errors.join();
            LoginFailure uncopied = installer.failure(printed());
            return uncopied == null ? shell.explain(printed().isBlank() ? stdout.noise() : printed()) : uncopied;
        } finally {
            shell.abort();
            if (stage instanceof LoggedIn in) {
                in.installer.stop();
            }
            errors.join();
            shell.close();
        }
    }

    private static void keepTail(RemoteShell shell, Tail stderr) {
        byte[] buffer = new byte[1024];
        try {
            for (int count; (count = shell.stderr().read(buffer)) >= 0; ) {
                stderr.add(buffer, count);
            }
        } catch (IOException dropped) {
            // A dropped connection ends the stream too.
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
