package jrun.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class WireFuzzTest {
    private static final String COMMANDS = "init initack get_maxes put get barrier_in finalize abort publish_name "
            + "lookup_name unpublish_name fullinit kvs-put kvs-get kvs-fence info-getnodeattr info-putnodeattr "
            + "info-getjobattr name-publish name-lookup name-unpublish spawn";
    private static final String NAMES = "key value kvsname service port name exitcode pmi_version wait thrid subcmd "
            + "maxprocs argc argv0 preputcount execname nprocs totspawns argcnt arg1 info_num";

    /** Commands of both protocols with arbitrary fields, and now and then arbitrary bytes. */
    @Provide
    Arbitrary<String> streams() {
        Arbitrary<String> noise =
                Arbitraries.strings().withCharRange('\0', '\u00ff').ofMaxLength(12);
        Arbitrary<String> value = Arbitraries.oneOf(
                Arbitraries.of("0", "1", "2", "-1", "2147483647", "99999999999", "TRUE", "job", "", ";;"), noise);
        Arbitrary<List<String>> fields = Combinators.combine(Arbitraries.of(NAMES.split(" ")), value)
                .as((name, text) -> name + "=" + text)
                .list()
                .ofMaxSize(8);
        var commands = Combinators.combine(Arbitraries.of(COMMANDS.split(" ")), fields);
        return Arbitraries.oneOf(
                        commands.as((name, all) -> "cmd=" + name + " " + String.join(" ", all) + "\n"),
                        commands.as((name, all) ->
                                Pmi2Test.INIT + Pmi2Test.framed("cmd=" + name + ";" + String.join(";", all) + ";")),
                        fields.map(all -> "mcmd=spawn\nexecname=a\n" + String.join("\n", all) + "\nendcmd\n"),
                        noise)
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 5000, seed = "1")
    void anyInputIsAnsweredOrRefusedAlikeHoweverItIsCut(
            @ForAll("streams") String stream, @ForAll @IntRange(min = 1, max = 9) int pieceSize) {
        var whole = new SimulatedLaunch(0, 0);
        String replies = whole.send(0, stream);

        var cut = new SimulatedLaunch(0, 0);
        var pieces = new StringBuilder();
        for (int i = 0; i < stream.length(); i += pieceSize) {
            pieces.append(cut.send(0, stream.substring(i, Math.min(stream.length(), i + pieceSize))));
        }

        // The hub's answers may overtake others, so the order is not compared.
        assertThat(pieces.chars().sorted().toArray())
                .isEqualTo(replies.chars().sorted().toArray());
        assertThat(cut.failures).containsExactlyInAnyOrderElementsOf(whole.failures);
        assertThat(whole.failures).allMatch(reason -> reason.matches("[ -~]{10,200}"));
    }
}
