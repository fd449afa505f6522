package jrun.diagnostics.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jrun.protocol.NodeFacts;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** What the testbed cannot show: a wrong clock, an old system and a large cluster. */
class ChecksTest {
    @Test
    void aSlowAnswerIsNotSkew() {
        assertThat(ClockCheck.of(Map.of("slow", new ClockCheck.Reading(0, 8000, 9000))))
                .extracting(Finding::level)
                .containsExactly(Finding.Level.OK);
        assertThat(ClockCheck.of(Map.of("late", new ClockCheck.Reading(50_000, 20_000, 50_010))))
                .singleElement()
                .matches(finding -> finding.level() == Finding.Level.WARNING
                        && finding.text().startsWith("30 s behind"));
    }

    @Test
    void anOldLibraryFailsAndAnOldKernelWarns() {
        Map<String, NodeFacts> nodes = Map.of(
                "a", system("4.18.0-553.el8", "2.28"), "b", system("4.9.0", "2.34"), "c", system("5.14.0", "2.34"));
        assertThat(NodeChecks.all(nodes, Map.of()))
                .filteredOn(finding -> finding.level() != Finding.Level.OK)
                .allMatch(finding -> !finding.remedy().isEmpty())
                .map(finding -> finding.hosts() + " " + finding.level())
                .containsExactlyInAnyOrder("[a] FAILURE", "[b] WARNING");
    }

    @Property(tries = 200, seed = "1")
    void everyHostDialsAndIsDialledByAsManyOthers(@ForAll @IntRange(min = 1, max = 400) int count) {
        List<Integer> hosts = IntStream.range(0, count).boxed().toList();
        int each = count <= Peers.MOST_FOR_ALL_PAIRS ? count - 1 : 4;
        int[] dialled = new int[count];
        for (int host : hosts) {
            List<Integer> peers = Peers.of(hosts, host);
            assertThat(new HashSet<>(peers)).hasSize(each).doesNotContain(host);
            peers.forEach(peer -> dialled[peer]++);
        }
        assertThat(dialled).containsOnly(each);
    }

    private static NodeFacts system(String kernel, String glibc) {
        var limits = new NodeFacts.HardLimits(-1, 65_536, -1);
        return new NodeFacts(kernel, glibc, List.of(), Map.of(), limits, 1L << 30, List.of(), List.of(), List.of());
    }
}
