package jrun.coordinator.resident;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import jrun.bootstrap.files.CallerFiles;
import jrun.bootstrap.scheduler.AllocationWatch;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.ControlSocket;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.job.AcquireResult;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.report.HostReport;
import jrun.diagnostics.status.StatusService;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.CommandLine;
import jrun.launcher.command.Commands;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.model.lifecycle.Failure;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.Caller;
import jrun.model.request.CallerProcess;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/** A coordinator that serves its user's commands until it is idle, its allocation ends, or {@code jrun down}. */
public final class ResidentPool {
    private static final long CHECK_MILLIS = 1000;

    private final Map<String, String> environment = Proc.environment();
    private final List<String> identity = PoolIdentity.of("self", environment);
    private final Map<String, RemoteConsole> clients = new ConcurrentHashMap<>();
    private final PoolHosts savedHosts = new PoolHosts(identity);
    private final ControlSocket socket;

    private final PoolLease lease = new PoolLease();

    /** The first {@code up} or {@code --keep} makes it. */
    private @Nullable Coordinator coordinator;

    public ResidentPool() throws IOException {
        socket = new ControlSocket(SocketRegistry.POOL, this::serve);
    }

    public void liveUntilUnwanted() throws InterruptedException {
        var allocation = new AllocationWatch(environment);
        while (!lease.endIfIdle(!socket.isReachable()) && !allocation.hasEnded()) {
            Thread.sleep(CHECK_MILLIS);
        }
        close("the scheduler's allocation is over");
    }

    private void serve(byte type, ControlConnection client) throws IOException {
        if (type == ControlConnection.COMMAND && Installation.build().equals(buildOf(client.payload()))) {
            serveCommand(client);
        } else if (type == ControlConnection.BACKUP) {
            RemoteConsole console =
                    clients.get(Integer.toString(client.payload().getInt()));
            if (console != null) {
                console.serveBackup(client);
            }
        } else if (type == ControlConnection.QUERY) {
            StatusService.answer(client, coordinator(), true);
        } else if (type == ControlConnection.DOWN && client.text().equals(identity.getFirst())) {
            close("its pool was taken down");
            // The client hears of success by the end of the connection, when this process is gone.
            Runtime.getRuntime().halt(0);
        } else {
            client.send(ControlConnection.DECLINE);
        }
    }

    private static String buildOf(ByteBuffer hello) {
        byte[] build = new byte[Math.clamp(hello.getInt(), 0, hello.remaining())];
        hello.get(build);
        return OsText.decode(build);
    }

    private void serveCommand(ControlConnection client) throws IOException {
        ByteBuffer hello = client.payload();
        String pid = Integer.toString(hello.getInt());
        if (!PoolIdentity.of(pid, Proc.environment(pid)).equals(identity)) {
            client.send(ControlConnection.DECLINE);
            return;
        }
        CallerProcess caller = CallerProcess.of(pid, hello.getInt());
        Command command = null;
        String mistake = "";
        try {
            if (hello.hasRemaining()) {
                command = Codec.decode(Command.class, hello);
            } else {
                command = CommandLine.parse(caller.caller().fromAnotherProcess(), lease.slots());
            }
        } catch (CallerFiles.OnlyForCaller special) {
            // The caller parses the command itself, and offers it again.
        } catch (UsageException usage) {
            mistake = String.valueOf(usage.getMessage());
        }
        if (mistake.isEmpty() && (command == null || !admit(command, caller.caller()))) {
            client.send(ControlConnection.DECLINE);
            return;
        }
        try {
            client.send(ControlConnection.ACCEPT);
            if (client.receive() == ControlConnection.GO) {
                run(command, mistake, caller, new RemoteConsole(client));
            }
        } finally {
            if (command != null && usesAgents(command)) {
                lease.leave();
            }
        }
    }

    private void run(@Nullable Command command, String mistake, CallerProcess caller, RemoteConsole console) {
        clients.put(caller.pid(), console);
        int status = Commands.USAGE;
        if (command == null) {
            console.say(mistake);
        } else {
            status = Commands.guarded(console, () -> execute(command, caller, console));
        }
        boolean stillborn = status != 0 && command instanceof Command.Up && lease.endIfNeverClaimed();
        clients.remove(caller.pid(), console);
        if (stillborn) {
            close("its pool did not start");
        }
        console.exit(status);
        if (stillborn) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** A name such as /dev/fd/3 means another file here than it does to the caller. */
    private static boolean namesCallersDescriptor(JobRequest job, Caller caller) {
        var names = new ArrayList<>(Objects.requireNonNullElse(job.preload(), List.of()));
        names.add(Objects.requireNonNullElse(job.debugging().traceFile(), "/"));
        names.add(Objects.requireNonNullElse(job.streams().outputDirectory(), "/"));
        return names.stream().anyMatch(new CallerFiles(caller)::dependsOnProcess);
    }

    private synchronized boolean admit(Command command, Caller caller) {
        boolean admitted;
        if (command instanceof Command.Run run && !run.show()) {
            admitted = !run.cold()
                    && !namesCallersDescriptor(run.job(), caller)
                    && (coordinator == null ? run.keep() != null : suits(run.access()));
        } else if (command instanceof Command.Doctor doctor) {
            admitted = coordinator != null && suits(doctor.access());
        } else {
            // Both have to outlast this pool.
            admitted =
                    !(command instanceof Command.Down) && !(command instanceof Command.Status status && status.watch());
        }
        return admitted && (!usesAgents(command) || lease.enter());
    }

    private static boolean usesAgents(Command command) {
        return command instanceof Command.Run || command instanceof Command.Up || command instanceof Command.Doctor;
    }

    private synchronized boolean suits(BootstrapOptions wanted) {
        return coordinator == null || PoolCompatibility.canShare(coordinator.access(), wanted);
    }

    private int execute(Command command, CallerProcess caller, Console console) throws IOException {
        if (command instanceof Command.Up up) {
            Commands.warn(up, console);
            return up(up, caller, console);
        } else if (command instanceof Command.Run run && !run.show() && run.keep() != null) {
            open(run.access());
            lease.keep(run.job().slots().stream().map(JobRequest.Slot::host).toList(), run.keep());
            savedHosts.save(lease.slots());
        }
        return Commands.run(command, this::open, caller, console);
    }

    private int up(Command.Up up, CallerProcess caller, Console console) throws IOException {
        if (!suits(up.access())) {
            console.say("a pool that reaches its hosts in another way is already up\nEnd it first with jrun down.");
            return Failure.CANNOT_LAUNCH;
        }
        AcquireResult roll = open(up.access()).call(up.hosts(), up.access(), caller);
        if (!roll.failures().isEmpty()) {
            console.say("cannot start agents on " + roll.failures().size() + " of "
                    + up.hosts().size() + " hosts\n" + HostReport.ofLogins(roll.failures()));
            return Failure.CANNOT_LAUNCH;
        }
        lease.claim(up.slots(), up.idle());
        savedHosts.save(lease.slots());
        return 0;
    }

    private synchronized Coordinator open(BootstrapOptions access) {
        if (coordinator == null) {
            coordinator = new Coordinator(access, new Loop(this::crash));
        }
        return coordinator;
    }

    private synchronized @Nullable Coordinator coordinator() {
        return coordinator;
    }

    private void close(String why) {
        lease.end();
        savedHosts.remove();
        socket.close();
        Coordinator running = coordinator();
        if (running != null) {
            running.close(why);
        }
        // Clients whose jobs were ended get a moment to hear why.
        for (int i = 0; i < 100 && !clients.isEmpty(); i++) {
            LockSupport.parkNanos(10_000_000);
        }
    }

    private void crash(Throwable bug) {
        socket.close();
        clients.values()
                .forEach(client -> Loop.background("farewell", () -> client.exit(Commands.reportBug(client, bug))));
        LockSupport.parkNanos(200_000_000);
        Runtime.getRuntime().halt(Failure.CANNOT_LAUNCH);
    }
}
