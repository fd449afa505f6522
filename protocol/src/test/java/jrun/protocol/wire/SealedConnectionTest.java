package jrun.protocol.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SealedConnectionTest {
    private static final byte[] SECRET = "0123456789abcdef0123456789abcdef".getBytes(ISO_8859_1);

    /** Both ends, after the coordinator has answered the greeting. */
    private static final class Wire {
        final ByteArrayOutputStream up = new ByteArrayOutputStream();
        final ByteArrayOutputStream down = new ByteArrayOutputStream();
        final List<FromAgent> heard = new ArrayList<>();
        final SealedConnection<ToAgent, FromAgent> agent;
        final SealedConnection<FromAgent, ToAgent> coordinator =
                SealedConnection.accept(number -> number == 5 ? SECRET : null, down::writeBytes);
        final byte[] greeting;

        Wire(byte[] agentsSecret) {
            agent = SealedConnection.dial(5, agentsSecret, up::writeBytes);
            greeting = sent();
            deliver(greeting);
        }

        Wire welcomed() {
            var messages = new ArrayList<ToAgent>();
            agent.received(ByteBuffer.wrap(down.toByteArray()), messages::add);
            assertThat(messages).containsExactly(new ToAgent.Welcome());
            return this;
        }

        byte[] sent(FromAgent... messages) {
            List.of(messages).forEach(agent::send);
            byte[] bytes = up.toByteArray();
            up.reset();
            return bytes;
        }

        void deliver(byte[] bytes) {
            coordinator.received(ByteBuffer.wrap(bytes), heard::add);
        }
    }

    private static FromAgent checkIn(String name) {
        return new FromAgent.CheckIn("machine", name, 1);
    }

    @Property(seed = "1", tries = 200)
    void messagesArriveHoweverTheBytesAreCut(@ForAll long seed) {
        var random = new Random(seed);
        var wire = new Wire(SECRET).welcomed();
        FromAgent[] messages = {checkIn("a"), new FromAgent.Heartbeat(), checkIn("b".repeat(random.nextInt(20_000)))};
        byte[] bytes = wire.sent(messages);
        for (int start = 0, length; start < bytes.length; start += length) {
            length = Math.min(bytes.length - start, 1 + random.nextInt(random.nextBoolean() ? 5 : 5000));
            wire.coordinator.received(ByteBuffer.wrap(bytes, start, length), wire.heard::add);
        }
        assertThat(wire.heard).containsExactly(messages);
    }

    @Property(seed = "1", tries = 1000)
    void aFrameWithAnyBitChangedIsNeverAMessage(@ForAll long seed) {
        var random = new Random(seed);
        var wire = new Wire(SECRET).welcomed();
        byte[] frame = wire.sent(checkIn("a"));
        frame[random.nextInt(frame.length)] ^= (byte) (1 << random.nextInt(8));
        Throwable thrown = catchThrowable(() -> wire.deliver(frame));
        assertThat(thrown == null || thrown instanceof ProtocolException)
                .as("%s", thrown)
                .isTrue();
        assertThat(wire.heard).isEmpty();
    }

    @Property(seed = "1", tries = 1000)
    void garbageIsNeverAMessage(@ForAll byte[] garbage, @ForAll boolean afterGreeting) {
        var wire = new Wire(SECRET);
        var target = afterGreeting ? wire.coordinator : SealedConnection.accept(number -> SECRET, bytes -> {});
        Throwable thrown = catchThrowable(() -> target.received(ByteBuffer.wrap(garbage), wire.heard::add));
        assertThat(thrown == null || thrown instanceof ProtocolException)
                .as("%s", thrown)
                .isTrue();
        assertThat(wire.heard).isEmpty();
    }

    @Test
    void anAgentDoesNotTrustACoordinatorWithAnotherSecret() {
        assertThatThrownBy(new Wire(new byte[32])::welcomed).isInstanceOf(ProtocolException.class);
    }

    @Test
    void aRecordedConnectionCannotBeReplayed() {
        var wire = new Wire(SECRET).welcomed();
        byte[] frame = wire.sent(checkIn("a"));
        var later = SealedConnection.accept(number -> SECRET, bytes -> {});
        later.received(ByteBuffer.wrap(wire.greeting), wire.heard::add);
        assertThatThrownBy(() -> later.received(ByteBuffer.wrap(frame), wire.heard::add))
                .isInstanceOf(ProtocolException.class);
    }

    @Test
    void aFrameCannotBeRepeated() {
        var wire = new Wire(SECRET).welcomed();
        byte[] frame = wire.sent(checkIn("a"));
        wire.deliver(frame);
        assertThatThrownBy(() -> wire.deliver(frame)).isInstanceOf(ProtocolException.class);
    }

    @Test
    void aStrangerCannotAnnounceALargeFrame() {
        assertThatThrownBy(() -> new Wire(SECRET)
                        .deliver(ByteBuffer.allocate(4).putInt(5000).array()))
                .hasMessage("a frame of 5000 bytes, where the limit is 4096");
    }

    @Test
    void theWireShowsNoText() {
        assertThat(new String(new Wire(SECRET).welcomed().sent(checkIn("private")), ISO_8859_1))
                .doesNotContain("private");
    }
}
