package jrun.launcher;

import java.io.IOException;
import java.util.Map;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.control.ControlSocket;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.resident.PoolHosts;
import jrun.diagnostics.status.StatusService;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.CommandLine;
import jrun.launcher.client.Client;
import jrun.launcher.client.PoolStarter;
import jrun.launcher.command.Commands;
import jrun.launcher.console.OwnConsole;
import jrun.linux.Libc;
import jrun.model.lifecycle.Failure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/** The launcher: parses the command, and runs it on a resident pool if one takes it, or else on a pool of its own. */
public final class Main {
    /** A job that is over sooner than this has no use for {@code jrun status}, and does not pay for its socket. */
    private static final long SOCKET_DELAY_MILLIS = 150;

    private final OwnConsole console = new OwnConsole(this::leave);
    private @Nullable Coordinator coordinator;
    private @Nullable ControlSocket socket;
    private boolean closed;

    private Main() {}

    public static void main(String[] arguments) {
        // Linking the first call to libc takes longer than parsing the command, and most launches need both.
        Loop.background("link", () -> Libc.call("getpid"));
        var main = new Main();
        Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> main.crash(bug));
        main.leave(Commands.guarded(main.console, () -> main.run(arguments.length)));
    }

    private int run(int argumentCount) throws IOException {
        CallerProcess caller = CallerProcess.of("self", argumentCount);
        Map<String, String> environment = caller.caller().environment();
        PoolHosts.Found pool = PoolHosts.find(caller.caller());
        Command command = CommandLine.parse(caller.caller(), pool.slots());
        if (pool.poolIsDead() && command instanceof Command.Run run && run.onPoolHosts()) {
            console.say(
                    "the resident pool has died, so the job is launched cold on its hosts\njrun up starts a new pool, and jrun down forgets the hosts.");
        }
        if (command instanceof Command.Down) {
            if (!PoolStarter.down(environment)) {
                throw new IOException("the pool's coordinator does not answer; it may be stopped");
            }
            return 0;
        }
        boolean mayUsePool = command instanceof Command.Run run
                ? !run.show() && !run.cold()
                : command instanceof Command.Up || command instanceof Command.Doctor;
        if (mayUsePool) {
            if (command instanceof Command.Up || (command instanceof Command.Run run && run.keep() != null)) {
                PoolStarter.ensure(environment);
            }
            int status = SocketRegistry.anyPool()
                    ? Client.offer(argumentCount, Codec.toBytes(Command.class, command), console)
                    : Client.DECLINED;
            if (status != Client.DECLINED) {
                return status;
            } else if (command instanceof Command.Up) {
                throw new IOException("the pool was taken down as it came up");
            }
        }
        try {
            return Commands.run(command, this::open, caller, console);
        } finally {
            closeSocket();
            if (coordinator != null) {
                coordinator.close(Failure.PoolClosed.Cause.EXITING);
            }
        }
    }

    private Coordinator open(BootstrapOptions access) {
        SocketRegistry.removeDead();
        var loop = new Loop(this::crash);
        var own = new Coordinator(access, loop);
        coordinator = own;
        loop.after(SOCKET_DELAY_MILLIS, () -> Loop.background("listen", () -> listen(own)));
        return own;
    }

    private synchronized void listen(Coordinator own) {
        try {
            if (!closed) {
                socket = new ControlSocket(
                        SocketRegistry.JOB, (type, client) -> StatusService.answer(client, own, false));
            }
        } catch (IOException noDirectory) {
            // The job does not need it. jrun status says what is wrong with the directory.
        }
    }

    private synchronized void closeSocket() {
        closed = true;
        if (socket != null) {
            socket.close();
        }
    }

    /** Agents end the ranks of a jrun that is gone. */
    private void crash(Throwable bug) {
        leave(Commands.reportBug(console, bug));
    }

    private void leave(int status) {
        closeSocket();
        console.exit(status);
    }
}
