package jrun.coordinator.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class FoldSinkTest {
    @Property(seed = "1", tries = 100)
    void equalTextsFoldHoweverTheyAreCut(@ForAll long seed, @ForAll @IntRange(min = 1, max = 40_000) int size)
            throws IOException {
        var random = new Random(seed);
        String same = "x".repeat(size);
        int changed = random.nextInt(size);
        String other = same.substring(0, changed) + "y" + same.substring(changed + 1);
        var out = new ByteArrayOutputStream();
        var sink = new FoldSink(out::writeBytes, Path.of(System.getProperty("java.io.tmpdir")));

        for (int rank = 0; rank < 3; rank++) {
            byte[] text = (rank == 1 ? other : same).getBytes(UTF_8);
            for (int at = 0, end; at < size; at = end) {
                end = Math.min(size, at + 1 + random.nextInt(20_000));
                sink.write(new Chunk(0, rank, "n" + rank, false, Arrays.copyOfRange(text, at, end), false, null));
            }
        }
        sink.finish();

        assertThat(out.toString(UTF_8))
                .isEqualTo("--- n[0,2] (ranks 0,2) ---\n" + same + "\n--- n1 (rank 1) ---\n" + other + "\n");
    }
}
