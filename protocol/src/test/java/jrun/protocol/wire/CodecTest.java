package jrun.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import jrun.protocol.CallerAttributes;
import jrun.protocol.JobSpec;
import jrun.protocol.Layout;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import jrun.protocol.ToAgent;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CodecTest {
    private static final ToAgent PREPARE = new ToAgent.Prepare(new JobSpec(
            7,
            "id",
            Layout.of(List.of("a", "b"), new int[] {0, 1, 0}, List.of(3)),
            1,
            List.of(new JobSpec.Rank(1, 0, true, JobSpec.Wrapper.XTERM, Map.of(), null)),
            List.of(new JobSpec.Program(List.of("app", "", "\uDCFF"), "/", Map.of("A", "line\nline"), Map.of())),
            -1,
            null,
            new JobSpec.Settings(
                    CallerAttributes.NONE,
                    false,
                    PmiChoice.AUTO,
                    StdoutKind.AUTO,
                    false,
                    Duration.ZERO,
                    true,
                    false,
                    List.of())));

    @Test
    void aMessageComesBackEqual() {
        assertThat(Codec.decode(ToAgent.class, Codec.encode(ToAgent.class, PREPARE)))
                .isEqualTo(PREPARE);
    }

    @Test
    void whatParcelsShareIsSentOnceAndStaysShared() {
        var input = new ToAgent.ForWorld(1, new ToAgent.Input(new byte[100_000]));
        var forward = new ToAgent.Forward(IntStream.range(0, 50)
                .mapToObj(agent -> new ToAgent.Parcel(agent, input))
                .toList());
        ByteBuffer once = Codec.encode(ToAgent.class, forward);
        assertThat(once.limit()).isBetween(100_000, 102_000);
        assertThat(Codec.encode(ToAgent.class, Codec.decode(ToAgent.class, once))
                        .limit())
                .isEqualTo(once.limit());
    }

    @Property(seed = "1", tries = 10_000)
    void damagedBytesGiveAMessageOrAProtocolErrorAndNothingElse(@ForAll long seed) {
        var random = new Random(seed);
        byte[] bytes = Codec.toBytes(ToAgent.class, PREPARE);
        for (int i = random.nextInt(4); i >= 0; i--) {
            bytes[random.nextInt(bytes.length)] = (byte) (random.nextBoolean() ? random.nextInt(4) : random.nextInt());
        }
        int length = random.nextInt(4) == 0 ? random.nextInt(bytes.length) : bytes.length;
        Throwable thrown = catchThrowable(() -> Codec.decode(ToAgent.class, ByteBuffer.wrap(bytes, 0, length)));
        assertThat(thrown == null || thrown instanceof ProtocolException)
                .as("%s", thrown)
                .isTrue();
    }
}
