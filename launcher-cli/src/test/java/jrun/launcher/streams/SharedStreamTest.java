package jrun.launcher.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jrun.launcher.request.JobRequest.Label;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SharedStreamTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Property(seed = "1", tries = 2000)
    void linesCutAnywhereComeOutWholeAndInOrder(@ForAll long seed, @ForAll boolean labelled) throws IOException {
        out.reset();
        var random = new Random(seed);
        var stream = new SharedStream(out::writeBytes, labelled ? Label.RANK : Label.NONE);
        var pending = new ArrayList<ArrayDeque<Chunk>>();
        for (int rank = 0; rank < 4; rank++) {
            String text = String.join("\n", linesOf(rank, "")) + "\n";
            pending.add(new ArrayDeque<>());
            for (int start = 0, end; start < text.length(); start = end) {
                end = Math.min(text.length(), start + 1 + random.nextInt(20));
                pending.getLast().add(chunk(rank, text.substring(start, end), end == text.length()));
            }
        }
        while (!pending.isEmpty()) {
            stream.write(pending.get(random.nextInt(pending.size())).remove(), 0);
            pending.removeIf(ArrayDeque::isEmpty);
        }
        assertThat(stream.isHolding()).isFalse();
        List<String> lines = out.toString(UTF_8).lines().toList();
        assertThat(lines).hasSize(20);
        for (int rank = 0; rank < 4; rank++) {
            assertThat(lines).containsSubsequence(linesOf(rank, labelled ? "[" + rank + "] " : ""));
        }
    }

    @Test
    void anOpenPromptHoldsTheOthersOnlySoLong() throws IOException {
        var stream = new SharedStream(out::writeBytes, Label.RANK);
        stream.write(chunk(0, "name? ", false), 0);
        stream.write(chunk(1, "news\n", false), 10);
        assertThat(out.toString(UTF_8)).isEqualTo("[0] name? ");
        stream.release(10 + SharedStream.PATIENCE_MILLIS);
        stream.write(chunk(0, "thanks\n", false), 9000);
        assertThat(out.toString(UTF_8)).isEqualTo("[0] name? \n[1] news\n[0] thanks\n");
    }

    @Test
    void withoutLabelsNoByteIsAdded() throws IOException {
        var stream = new SharedStream(out::writeBytes, Label.NONE);
        stream.write(chunk(0, "a", true), 0);
        stream.write(chunk(1, "b", true), 0);
        assertThat(out.toString(UTF_8)).isEqualTo("ab");
    }

    private static List<String> linesOf(int rank, String prefix) {
        return IntStream.range(0, 5)
                .mapToObj(line -> prefix + "rank " + rank + " line " + line)
                .toList();
    }

    private static Chunk chunk(int rank, String text, boolean last) {
        return new Chunk(0, rank, "node", false, text.getBytes(UTF_8), last);
    }
}
