package jrun.launcher.simulation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.ServerOwner;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.ToAgent;

/** An agent with one job, whose ranks are scripts that talk to the real PMI server. */
public final class SimulatedAgent implements ServerOwner {
    public static final int BARRIERS = 2;

    /** What goes wrong with a rank before it enters barrier {@code atBarrier}, counted from 0. */
    public record Script(Fault fault, int atBarrier, boolean ignoresTerm, boolean readsNeighbour) {}

    public enum Fault {
        NONE,
        EXIT_0,
        EXIT_3,
        SEGFAULT,
        ABORT
    }

    private final Executor steps;
    private final LongSupplier clock;
    private final IntFunction<Script> scripts;
    private final Consumer<FromAgent> coordinator;
    private final Set<Integer> running = new LinkedHashSet<>();
    private JobSpec spec;
    private NodeServer server;
    private boolean ending;
    private boolean done;

    public boolean refuses;
    public boolean started;
    public int succeeded;

    public SimulatedAgent(
            Executor steps, LongSupplier clock, IntFunction<Script> scripts, Consumer<FromAgent> coordinator) {
        this.steps = steps;
        this.clock = clock;
        this.scripts = scripts;
        this.coordinator = coordinator;
    }

    public boolean hasRunningRanks() {
        return !running.isEmpty();
    }

    public void receive(ToAgent message) {
        if (message instanceof ToAgent.Prepare prepare) {
            spec = prepare.spec();
            server = new NodeServer(spec, new HubLink(spec, this, 0), (_, _) -> {});
            report(refuses ? new FromAgent.Refused(127, "no program") : new FromAgent.Prepared());
        } else if (message instanceof ToAgent.ForWorld forJob && !done) {
            switch (forJob.order()) {
                case ToAgent.Start() -> start();
                case ToAgent.Pmi pmi -> server.deliver(pmi.message());
                case ToAgent.End end -> end(end.signal());
                default -> {}
            }
        }
    }

    @Override
    public void progressed(PhaseChange change) {
        report(new FromAgent.Progress(List.of(change)));
    }

    @Override
    public void report(FromAgent.JobEvent news) {
        coordinator.accept(new FromAgent.OfWorld(spec.world(), clock.getAsLong(), news));
    }

    private void start() {
        started = true;
        spec.ranks().forEach(rank -> running.add(rank.rank()));
        report(new FromAgent.Started(running.stream().map(rank -> 1000 + rank).toList()));
        List.copyOf(running).forEach(rank -> steps.execute(() -> step(rank, 0)));
    }

    private void step(int rank, int barriers) {
        if (!running.contains(rank)) {
            return;
        }
        Script script = scripts.apply(rank);
        if (script.fault != Fault.NONE && script.atBarrier == barriers) {
            if (script.fault == Fault.ABORT) {
                report(new FromAgent.Aborted(rank, 7, ""));
            }
            exit(
                    rank,
                    switch (script.fault) {
                        case EXIT_3 -> new ExitStatus(3, 0);
                        case SEGFAULT -> new ExitStatus(0, 11);
                        case ABORT -> new ExitStatus(7, 0);
                        default -> new ExitStatus(0, 0);
                    });
        } else if (barriers < BARRIERS) {
            if (barriers == 0) {
                server.contacted(rank);
                server.put("endpoint-" + rank, endpoint(rank));
            }
            server.enterBarrier(rank, () -> steps.execute(() -> step(rank, barriers + 1)));
        } else {
            int neighbour = (rank + spec.ranks().size()) % spec.layout().size();
            boolean right = !script.readsNeighbour || endpoint(neighbour).equals(server.get("endpoint-" + neighbour));
            server.finalized(rank);
            succeeded += right ? 1 : 0;
            exit(rank, new ExitStatus(right ? 0 : 1, 0));
        }
    }

    private static String endpoint(int rank) {
        return Integer.toHexString(rank | 1 << 28).repeat(4);
    }

    private void end(int signal) {
        ending = true;
        for (int rank : List.copyOf(running)) {
            if (signal == Signals.KILL || !scripts.apply(rank).ignoresTerm) {
                steps.execute(() -> exit(rank, new ExitStatus(0, signal)));
            }
        }
        finishIfIdle();
    }

    private void exit(int rank, ExitStatus status) {
        if (running.remove(rank)) {
            report(new FromAgent.Exited(rank, status, ending, false, 0));
            finishIfIdle();
        }
    }

    private void finishIfIdle() {
        if (running.isEmpty() && !done) {
            done = true;
            report(new FromAgent.Done());
        }
    }
}
