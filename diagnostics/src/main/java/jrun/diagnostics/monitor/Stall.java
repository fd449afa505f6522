package jrun.diagnostics.monitor;

import java.util.List;
import java.util.function.Predicate;
import jrun.diagnostics.format.Format;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.protocol.Phase;
import org.jspecify.annotations.Nullable;

/**
 * A world whose phases show that its start-up is not over.
 *
 * @param size how many ranks the world has
 * @param late those that the others wait for
 */
public record Stall(Step step, int size, List<RankView> waiting, List<RankView> late) {
    public enum Step {
        LOGIN,
        START,
        CONTACT,
        BARRIER
    }

    /** Null if start-up is over, if the job does not use MPI, or if the phases cannot tell. */
    public static @Nullable Stall in(Snapshot snapshot) {
        for (Snapshot.Ranks world : snapshot.worlds()) {
            Stall stall = snapshot.ending() ? null : among(world.ranks());
            if (stall != null) {
                return stall;
            }
        }
        return null;
    }

    static boolean hasContacted(RankView rank) {
        return rank.phase().compareTo(Phase.CONTACTED) >= 0;
    }

    private static @Nullable Stall among(List<RankView> all) {
        List<RankView> live = all.stream().filter(rank -> rank.exit() == null).toList();
        if (live.stream().anyMatch(rank -> rank.phase() == Phase.PLACED)) {
            return of(Step.LOGIN, all, live, rank -> rank.phase() != Phase.PLACED);
        } else if (live.stream().anyMatch(rank -> rank.phase() == Phase.CHECKED_IN)) {
            return of(Step.START, all, live, rank -> rank.phase() != Phase.CHECKED_IN);
        }
        // A node whose ranks have put nothing cannot tell, so one rank's word is enough.
        for (RankView witness : live) {
            if (witness.phase() == Phase.IN_BARRIER && witness.startUp()) {
                return of(
                        Step.BARRIER,
                        all,
                        live,
                        rank -> rank.phase() == Phase.IN_BARRIER && rank.barrier() == witness.barrier());
            }
        }
        if (all.stream().anyMatch(rank -> rank.barrier() > 0 || rank.phase() == Phase.FINALIZED)
                || live.stream().noneMatch(Stall::hasContacted)) {
            return null;
        } else if (!live.stream().allMatch(Stall::hasContacted)) {
            return of(Step.CONTACT, all, live, Stall::hasContacted);
        }
        // On one host a library may get through MPI_Init with no barrier that jrun sees. Across hosts it needs one.
        return all.stream().map(RankView::agent).distinct().count() > 1
                ? of(Step.CONTACT, all, live, _ -> false)
                : null;
    }

    private static Stall of(Step step, List<RankView> all, List<RankView> live, Predicate<RankView> waits) {
        return new Stall(
                step,
                all.size(),
                live.stream().filter(waits).toList(),
                live.stream().filter(waits.negate()).toList());
    }

    int world() {
        return (waiting.isEmpty() ? late : waiting).getFirst().world();
    }

    boolean isInMpi() {
        return step == Step.CONTACT || step == Step.BARRIER;
    }

    /** How far it has come, in a few words. */
    public String summary() {
        String share = waiting.size() + " of " + Format.count(size, "rank");
        boolean one = waiting.size() == 1;
        return switch (step) {
            case LOGIN ->
                hostCount(waiting) + " of " + Format.count(hostCount(waiting) + hostCount(late), "host")
                        + (hostCount(waiting) == 1 ? " has" : " have") + " checked in";
            case START -> share + (one ? " has" : " have") + " started";
            case CONTACT ->
                waiting.isEmpty()
                        ? "no rank has reached the first PMI barrier"
                        : share + (one ? " has" : " have") + " contacted PMI";
            case BARRIER ->
                share + (one ? " waits" : " wait") + " in PMI barrier "
                        + waiting.getFirst().barrier();
        };
    }

    private static long hostCount(List<RankView> ranks) {
        return ranks.stream().map(RankView::host).distinct().count();
    }
}
