package jrun.agent.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import org.junit.jupiter.api.Test;

class LineBufferTest {
    @Property(seed = "1", tries = 500)
    void onlyWholeLinesComeOutAndNoByteIsLost(@ForAll List<List<@ByteRange(min = 8, max = 12) Byte>> reads) {
        var buffer = new LineBuffer();
        var in = new ByteArrayOutputStream();
        var out = new ByteArrayOutputStream();
        for (List<Byte> read : reads) {
            byte[] bytes = new byte[read.size() + 3];
            for (int i = 0; i < read.size(); i++) {
                bytes[i] = read.get(i);
            }
            in.write(bytes, 0, read.size());
            buffer.add(bytes, read.size());
            byte[] lines = pieces(buffer);
            assertThat(lines.length == 0 || lines[lines.length - 1] == '\n').isTrue();
            out.writeBytes(lines);
        }
        buffer.release();
        byte[] rest = pieces(buffer);
        assertThat(rest).doesNotContain('\n');
        out.writeBytes(rest);
        assertThat(out.toByteArray()).isEqualTo(in.toByteArray());
    }

    @Test
    void aLineIsHeldUpToTheLimitAndNoFurther() {
        var buffer = new LineBuffer();
        buffer.add(new byte[LineBuffer.MAX_LINE], LineBuffer.MAX_LINE);
        assertThat(pieces(buffer)).isEmpty();
        buffer.add(new byte[1], 1);
        assertThat(pieces(buffer).length).isEqualTo(LineBuffer.MAX_LINE + 1);
    }

    @Test
    void theRestOfALineThatHasBeenBegunIsNotHeld() {
        var buffer = new LineBuffer();
        buffer.add(new byte[] {'a'}, 1);
        buffer.release();
        buffer.add(new byte[] {'b'}, 1);
        buffer.add(new byte[] {'\n', 'c'}, 2);

        assertThat(pieces(buffer)).containsExactly('a', 'b', '\n');
    }

    private static byte[] pieces(LineBuffer buffer) {
        var bytes = new ByteArrayOutputStream();
        while (buffer.hasPiece()) {
            bytes.writeBytes(buffer.nextPiece());
        }
        return bytes.toByteArray();
    }
}
