package jrun.coordinator.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jrun.model.request.JobRequest.Label;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SharedStreamTest implements Chunk.Sender {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final List<Integer> urged = new ArrayList<>();
    private long now;
    private int taken;

    @Property(seed = "1", tries = 2000)
    void linesCutAnywhereComeOutWholeAndInOrder(@ForAll long seed, @ForAll boolean labelled) throws IOException {
        out.reset();
        var random = new Random(seed);
        var stream = stream(labelled ? Label.RANK : Label.NONE);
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
            stream.write(pending.get(random.nextInt(pending.size())).remove());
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
    void anOpenPromptHoldsTheOthersOnlySoLongAndOnlyOnce() {
        SharedStream stream = stream(Label.RANK);
        stream.write(chunk(0, "name? ", false));
        stream.write(chunk(1, "news\n", false));
        assertThat(out.toString(UTF_8)).isEqualTo("[0] name? ");

        now += SharedStream.PATIENCE_MILLIS;
        stream.releaseIfOverdue();
        stream.write(chunk(0, "well? ", false));
        stream.write(chunk(1, "more\n", false));

        assertThat(out.toString(UTF_8)).isEqualTo("[0] name? \n[1] news\n[0] well? \n[1] more\n");
    }

    @Test
    void eachLineGetsItsOwnTime() {
        SharedStream stream = stream(Label.NONE);
        for (int rank = 0; rank < 10; rank++) {
            stream.write(chunk(rank, "step", false));
        }
        for (int rank = 0; rank < 10; rank++) {
            now += SharedStream.PATIENCE_MILLIS - 1;
            stream.releaseIfOverdue();
            stream.write(chunk(rank, " done\n", false));
        }

        assertThat(out.toString(UTF_8)).isEqualTo("step done\n".repeat(10));
    }

    @Test
    void whatWaitsIsNotTakenAndTheOpenLineIsAskedFor() {
        SharedStream stream = stream(Label.NONE);
        stream.write(chunk(0, "a", false));
        stream.write(chunk(1, "flood\n", false));
        stream.write(chunk(1, "flood\n", false));

        assertThat(taken).isEqualTo(1);
        assertThat(urged).containsExactly(0);
        stream.write(chunk(0, "\n", false));
        assertThat(taken).isEqualTo(14);
    }

    @Test
    void withoutLabelsNoByteIsAdded() {
        SharedStream stream = stream(Label.NONE);
        stream.write(chunk(0, "a", true));
        stream.write(chunk(1, "b", true));
        assertThat(out.toString(UTF_8)).isEqualTo("ab");
    }

    @Override
    public void taken(int bytes) {
        taken += bytes;
    }

    @Override
    public void continueLine(int rank, boolean stderr) {
        urged.add(rank);
    }

    private SharedStream stream(Label label) {
        return new SharedStream(
                (_, bytes) -> out.writeBytes(bytes), label, () -> now, chunk -> taken(chunk.bytes().length));
    }

    private static List<String> linesOf(int rank, String prefix) {
        return IntStream.range(0, 5)
                .mapToObj(line -> prefix + "rank " + rank + " line " + line)
                .toList();
    }

    private Chunk chunk(int rank, String text, boolean last) {
        return new Chunk(0, rank, "node", false, text.getBytes(UTF_8), last, this);
    }
}
