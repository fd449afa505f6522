package jrun.model.lifecycle;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import jrun.protocol.HostRanges;
import jrun.protocol.Phase;
import org.jspecify.annotations.Nullable;

/**
 * Warns once when a rank has exited without finalizing PMI and others run on. It is only a warning because a program
 * may leave through _exit after MPI_Finalize, and PMI cannot tell that from a rank that skipped it.
 */
final class UnfinalizedWatch {
    private static final long WAIT_NANOS = 5_000_000_000L;

    private final Consumer<Effect> effects;
    private @Nullable RankView leaver;
    private boolean warned;

    UnfinalizedWatch(Consumer<Effect> effects) {
        this.effects = effects;
    }

    void exited(RankView rank) {
        if (rank.phase() != Phase.STARTED && rank.phase() != Phase.FINALIZED && leaver == null) {
            leaver = rank;
            effects.accept(new Effect.WakeAt(rank.sinceNanos() + WAIT_NANOS));
        }
    }

    void tick(Collection<World> worlds, long now) {
        if (leaver == null || warned || now - leaver.sinceNanos() < WAIT_NANOS) {
            return;
        }
        warned = true;
        for (World world : worlds) {
            List<Integer> running = world.runningRanks();
            running.removeIf(rank -> world.ranks[rank].phase() == Phase.FINALIZED);
            if (world.index == leaver.world() && !running.isEmpty()) {
                effects.accept(
                        new Effect.Warn(
                                leaver.name() + " on " + leaver.host() + " has exited without finalizing PMI,"
                                        + " and " + HostRanges.ranks(running) + " still run"
                                        + (running.size() == 1 ? "s" : "")
                                        + ".\nIf it skipped MPI_Finalize, the job may now wait for it for ever: jrun status --stacks shows where."));
            }
        }
    }
}
