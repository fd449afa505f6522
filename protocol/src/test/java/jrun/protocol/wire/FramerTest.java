package jrun.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FramerTest {
    @Test
    void framesSurviveACutAtAnyByte() {
        List<String> sent = List.of("first", "", "a longer one", "x", "");
        var stream = ByteBuffer.allocate(100);
        sent.forEach(body -> stream.put((byte) 7).putInt(body.length()).put(body.getBytes(UTF_8)));

        for (int cut = 0; cut <= stream.position(); cut++) {
            var framer = new Framer(ByteBuffer.allocateDirect(5));
            var received = new ArrayList<String>();
            for (ByteBuffer piece : List.of(stream.slice(0, cut), stream.slice(cut, stream.position() - cut))) {
                framer.feed(piece, body -> received.add(UTF_8.decode(body).toString()));
            }
            assertThat(received).isEqualTo(sent);
        }
    }

    @Test
    void aLengthOutOfRangeIsRefusedBeforeItsBodyComes() {
        for (int length : new int[] {-1, 11}) {
            var framer = new Framer(ByteBuffer.allocate(4));
            framer.limit(10);

            assertThatThrownBy(() -> framer.feed(ByteBuffer.allocate(4).putInt(0, length), _ -> {}))
                    .isInstanceOf(ProtocolException.class)
                    .hasMessageContaining(length + " bytes");
        }
    }
}
