package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.HostListTest;
import jrun.model.hosts.Slot;
import jrun.model.placement.SlotCursor;
import jrun.model.text.UsageException;
import jrun.protocol.HostRanges;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class HostListPropertyTest {
    @Property(seed = "1")
    void foldedNamesExpandToThemselves(@ForAll("names") Set<String> names) {
        var list = new HostList("");
        list.addItems(HostRanges.fold(names), Map.of());

        assertThat(list.slots()).map(slot -> slot.host().name()).containsExactlyInAnyOrderElementsOf(names);
    }

    @Property(seed = "2")
    void dialectAndWhitespaceChangeNothing(
            @ForAll @Size(max = 6) List<@IntRange(max = 4) Integer> counts, @ForAll Random random) {
        var clean = new StringBuilder();
        var typed = new StringBuilder();
        for (int i = 0; i < counts.size(); i++) {
            clean.append(("n" + i + "\n").repeat(counts.get(i)));
            typed.append(pick(random, "\n", "\r\n", "\r", "\n \t\n", "\n# n9:9\n"))
                    .append(pick(random, "", "\t", "  "))
                    .append("n" + i)
                    .append(pick(random, ":", " : ", " ", "\t", "\u00A0", " slots=", "\tslots = ", " cpu="))
                    .append(counts.get(i))
                    .append(pick(random, "", " ", "#x", " # a, b"));
        }

        assertThat(HostListTest.parse(typed.toString()).slots())
                .isEqualTo(HostListTest.parse(clean.toString()).slots());
    }

    @Property(seed = "3", tries = 10_000)
    void anyTextGivesHarmlessNamesOrAMessage(@ForAll("pieces") List<String> pieces) {
        try {
            for (Host host : HostListTest.parse(String.join("", pieces)).hosts()) {
                assertThat(host.name()).matches("[\\w:][\\w.:%-]*");
            }
        } catch (UsageException e) {
            assertThat(e.getMessage()).matches("hosts:\\d+: \\P{Cntrl}+");
        }
    }

    @Property(seed = "4")
    void ranksFillEverySlotBeforeAnyIsShared(
            @ForAll @Size(min = 1, max = 6) List<@IntRange(min = 1, max = 4) Integer> counts, @ForAll boolean byNode) {
        var list = new HostList("");
        for (int i = 0; i < counts.size(); i++) {
            list.addItems("n" + i % 4 + ":" + counts.get(i), Map.of());
        }
        var placement = new SlotCursor(list, 0, byNode, new HashMap<>());

        List<Slot> first =
                Stream.generate(placement::next).limit(list.slots().size()).toList();
        List<Slot> second = Stream.generate(placement::next).limit(first.size()).toList();

        assertThat(first).containsExactlyInAnyOrderElementsOf(list.slots()).isEqualTo(second);
        if (byNode) {
            assertThat(first.subList(0, list.hosts().size())).map(Slot::host).isEqualTo(list.hosts());
        } else {
            assertThat(first).isEqualTo(list.slots());
        }
    }

    @Provide
    Arbitrary<Set<String>> names() {
        return Combinators.combine(
                        Arbitraries.of("n", "r1n", "10.0.0.", "gpu-"),
                        Arbitraries.strings().withChars("0129").ofMinLength(1).ofMaxLength(3),
                        Arbitraries.of("", "", "-ib", ".ib0"))
                .as((prefix, digits, suffix) -> prefix + digits + suffix)
                .set()
                .ofMaxSize(60);
    }

    @Provide
    Arbitrary<List<String>> pieces() {
        return Arbitraries.of(
                        "a",
                        "n",
                        "1",
                        "2",
                        "0",
                        ":",
                        "::",
                        "[",
                        "]",
                        "-",
                        ",",
                        "@",
                        "=",
                        " ",
                        "\n",
                        "#",
                        "%",
                        ".",
                        "$",
                        "slots",
                        "max_slots=",
                        "port=",
                        "\u001b",
                        "\uDCFF",
                        "99999999999999999999")
                .list()
                .ofMaxSize(9);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
