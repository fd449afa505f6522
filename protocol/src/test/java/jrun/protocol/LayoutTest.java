package jrun.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Property(seed = "1")
    void stripesGiveBackAnyPlacement(@ForAll List<@IntRange(max = 3) Integer> placement) {
        int[] nodes = placement.stream().mapToInt(node -> node).toArray();
        assertThat(Layout.of(List.of(), nodes, List.of()).nodeOfEachRank()).isEqualTo(nodes);
    }

    @Test
    void aBlockPlacementIsOneStripe() {
        int[] nodes = IntStream.range(0, 6400).map(rank -> rank / 64).toArray();
        assertThat(Layout.of(List.of(), nodes, List.of()).stripes()).containsExactly(new Layout.Stripe(0, 100, 64));
    }
}
