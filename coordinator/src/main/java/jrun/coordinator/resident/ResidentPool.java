package jrun.coordinator.resident;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import jrun.bootstrap.caller.CallerProcess;
import jrun.bootstrap.scheduler.AllocationWatch;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.ControlSocket;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.loop.Loop;
import jrun.linux.ExitStatus;
import jrun.linux.Proc;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.lifecycle.Failure;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.CallerAttributes;
import org.jspecify.annotations.Nullable;

/** A coordinator that serves its user's commands until it is idle, its allocation ends, or {@code jrun down}. */
public final class ResidentPool {
    private static final long CHECK_MILLIS = 1000;

    private final Map<String, String> environment = Proc.environment();
    private final List<String> identity = PoolIdentity.of("self", environment);
    private final Map<String, RemoteConsole> clients = new ConcurrentHashMap<>();
    private final PoolHosts savedHosts = new PoolHosts(identity);
    private final CallerAttributes attributes = CallerProcess.attributesOf("self");
    private final CommandHandler commands;
    private final ControlSocket socket;

    private final PoolLease lease = new PoolLease();

    /** The first {@code up} or {@code --keep} makes it. */
    private @Nullable Coordinator coordinator;

    public ResidentPool(CommandHandler commands) throws IOException {
        this.commands = commands;
        socket = new ControlSocket(SocketRegistry.POOL, this::serve);
        PoolLog.open();
        Thread.setDefaultUncaughtExceptionHandler((_, bug) -> PoolLog.record(bug));
    }

    public void liveUntilUnwanted() throws InterruptedException {
        var allocation = new AllocationWatch(environment);
        while (!lease.endIfIdle(!socket.isReachable()) && !allocation.hasEnded()) {
            Thread.sleep(CHECK_MILLIS);
        }
        close(Failure.PoolClosed.Cause.ALLOCATION_OVER);
    }

    private void serve(byte type, ControlConnection client) throws IOException {
        if (type == ControlConnection.COMMAND) {
            serveCommand(client);
        } else if (type == ControlConnection.BACKUP) {
            RemoteConsole console =
                    clients.get(Integer.toString(client.payload().getInt()));
            if (console != null) {
                console.serveBackup(client);
            }
        } else if (type == ControlConnection.QUERY) {
            commands.answerStatus(client, coordinator());
        } else if (type == ControlConnection.DOWN && client.text().equals(identity.getFirst())) {
            close(Failure.PoolClosed.Cause.TAKEN_DOWN);
            // The client hears of success by the end of the connection, when this process is gone.
            Runtime.getRuntime().halt(0);
        } else {
            client.send(ControlConnection.DECLINE);
        }
    }

    private void serveCommand(ControlConnection client) throws IOException {
        ByteBuffer hello = client.payload();
        String pid = Integer.toString(hello.getInt());
        if (!PoolIdentity.of(pid, Proc.environment(pid)).equals(identity)) {
            client.send(ControlConnection.DECLINE);
            return;
        }
        CallerProcess caller = CallerProcess.of(pid, hello.getInt());
        try (CommandHandler.Accepted command = commands.offer(this, caller, hello)) {
            client.send(command == null ? ControlConnection.DECLINE : ControlConnection.ACCEPT);
            if (command != null && client.receive() == ControlConnection.GO) {
                run(command, pid, new RemoteConsole(client));
            }
        }
    }

    private void run(CommandHandler.Accepted command, String pid, RemoteConsole console) {
        clients.put(pid, console);
        int status = command.run(console);
        clients.remove(pid, console);
        boolean last = command.endsPool();
        if (last) {
            close(Failure.PoolClosed.Cause.EXITING);
        }
        console.exit(status);
        if (last) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Where jobs that name no hosts run. */
    public List<Host> slots() {
        return lease.slots();
    }

    /** Keeps the pool up until {@link #leave}. False if it is already ending. */
    public boolean enter() {
        return lease.enter();
    }

    public void leave() {
        lease.leave();
    }

    /** For {@code jrun up}. */
    public void claim(List<Host> slots, Duration idle) throws IOException {
        lease.claim(slots, idle);
        savedHosts.save(lease.slots());
    }

    /** For {@code --keep}. */
    public void keep(List<Host> slots, Duration idle) throws IOException {
        lease.keep(slots, idle);
        savedHosts.save(lease.slots());
    }

    /** For a {@code jrun up} that has failed. True if the pool has no other use, and then no command may enter. */
    public boolean endIfNeverClaimed() {
        return lease.endIfNeverClaimed();
    }

    /** Ranks on this host are the pool's children, and cannot get a higher priority or hard limit than it has. */
    public boolean canGrant(CallerAttributes wanted, List<Slot> slots) {
        if (attributes.canGrant(wanted)) {
            return true;
        }
        Coordinator running = coordinator();
        Map<Host, Agent> agents = running == null ? Map.of() : running.agents();
        return slots.stream().map(slot -> agents.get(slot.host())).allMatch(agent -> agent != null && !agent.local());
    }

    public synchronized boolean hasAgents() {
        return coordinator != null;
    }

    public synchronized boolean suits(BootstrapOptions wanted) {
        return coordinator == null || PoolCompatibility.canShare(coordinator.access(), wanted);
    }

    public synchronized Coordinator open(BootstrapOptions access) {
        if (coordinator == null) {
            coordinator = new Coordinator(access, new Loop(this::crash));
        }
        return coordinator;
    }

    private synchronized @Nullable Coordinator coordinator() {
        return coordinator;
    }

    private void close(Failure.PoolClosed.Cause why) {
        lease.end();
        savedHosts.remove();
        PoolLog.removeIfUneventful(Proc.pid());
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

    /** A bug in the pool's own state. One in a job's ends only that job. */
    private void crash(Throwable bug) {
        PoolLog.record(bug);
        socket.close();
        clients.values()
                .forEach(client -> Loop.background("farewell", () -> client.exit(commands.reportBug(client, bug))));
        LockSupport.parkNanos(200_000_000);
        Runtime.getRuntime().halt(ExitStatus.CANNOT_LAUNCH);
    }
}
