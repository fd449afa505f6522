package jrun.diagnostics.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.protocol.Phase;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class StallTest {
    @Test
    void oneRanksWordMakesABarrierPartOfStartUp() {
        Stall stall = stall(
                rank(0, 0, Phase.IN_BARRIER, 2, false),
                rank(1, 1, Phase.IN_BARRIER, 2, true),
                rank(2, 1, Phase.PAST_BARRIER, 1, false));
        assertThat(stall.summary()).isEqualTo("2 of 3 ranks wait in PMI barrier 2");
        assertThat(stall.late()).extracting(RankView::rank).containsExactly(2);
    }

    @Test
    void theBarrierOfFinalizeIsNoStall() {
        assertThat(stall(rank(0, 0, Phase.PAST_BARRIER, 3, false), rank(1, 1, Phase.IN_BARRIER, 4, false)))
                .isNull();
    }

    @Test
    void noBarrierIsNeededOnOneHost() {
        assertThat(stall(rank(0, 0, Phase.CONTACTED, 0, false), rank(1, 0, Phase.CONTACTED, 0, false)))
                .isNull();
        assertThat(stall(rank(0, 0, Phase.CONTACTED, 0, false), rank(1, 1, Phase.CONTACTED, 0, false))
                        .late())
                .hasSize(2);
    }

    @Property(tries = 500, seed = "1")
    void aStallAccountsForEveryRankAndNeedsASignOfMpi(@ForAll long seed, @ForAll @IntRange(min = 1, max = 6) int size) {
        var random = new Random(seed);
        RankView[] ranks = new RankView[size];
        Arrays.setAll(ranks, number -> {
            Phase phase = Phase.values()[random.nextInt(Phase.ENDED.ordinal())];
            int barrier = phase.compareTo(Phase.IN_BARRIER) < 0 ? 0 : 1 + random.nextInt(2);
            return rank(number, random.nextInt(2), phase, barrier, phase == Phase.IN_BARRIER && random.nextBoolean());
        });
        Stall stall = stall(ranks);
        if (Stream.of(ranks).allMatch(rank -> rank.phase() == Phase.STARTED)) {
            assertThat(stall).isNull();
        } else if (Stream.of(ranks).anyMatch(RankView::startUp) || stall != null) {
            assertThat(Stream.concat(stall.waiting().stream(), stall.late().stream()))
                    .containsExactlyInAnyOrder(ranks);
            assertThat(stall.summary()).isNotBlank();
        }
    }

    static RankView rank(int rank, int node, Phase phase, int barrier, boolean startUp) {
        return new RankView(0, rank, "node" + node, node, 100 + rank, phase, barrier, startUp, 0, null);
    }

    private static Stall stall(RankView... ranks) {
        return Stall.in(
                new Snapshot("id", List.of("app"), 0, 0, 0, false, List.of(new Snapshot.Ranks(1, List.of(ranks)))));
    }
}
