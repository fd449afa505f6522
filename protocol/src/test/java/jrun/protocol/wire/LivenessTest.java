package jrun.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.IntStream;
import jrun.linux.TcpTable;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LivenessTest {
    private static final int LIMIT = 30_000;
    private static final long BEAT = Liveness.intervalMillis(LIMIT);

    @Test
    void aSilentPeerWhoseKernelAnswersIsNeverLostAndHasTheWholeLimitLeft() {
        var peer = new Liveness(LIMIT, 1000, 2000, true);
        assertThat(IntStream.range(0, 1000)).noneMatch(beat -> isLost(peer, 0));

        assertThat(millisUntilLost(peer)).isBetween((long) LIMIT, LIMIT + 5 * BEAT);
    }

    @Test
    void lostPacketsDoNotCountWhileThePeerIsHeard() {
        var peer = new Liveness(LIMIT, 1000, 2000, true);
        for (int beat = 0; beat < 100; beat++) {
            peer.heard();
            assertThat(isLost(peer, 3)).isFalse();
        }
    }

    @Property(seed = "1")
    void anyOutageUnderTheLimitIsSurvived(@ForAll @IntRange(max = LIMIT - 1) int outage, @ForAll boolean probed) {
        var peer = new Liveness(LIMIT, 1000, 2000, probed);
        long retry = 0;
        for (long pause = 200; retry < outage; pause *= 2) {
            retry += pause;
        }
        for (long now = 0; now < retry; now += BEAT) {
            assertThat(isLost(peer, 1)).isFalse();
            if (peer.wantsProbe() && now >= outage) {
                peer.probeSucceeded();
            }
        }
    }

    @Test
    void aConnectionThatStaysDeadIsLostEvenIfProbesGetThrough() {
        var peer = new Liveness(LIMIT, 1000, 2000, true);

        assertThat(IntStream.range(0, 200)).anyMatch(beat -> {
            peer.probeSucceeded();
            return isLost(peer, 3);
        });
    }

    private static long millisUntilLost(Liveness peer) {
        return BEAT
                * IntStream.range(1, 1000)
                        .filter(beat -> isLost(peer, 3))
                        .findFirst()
                        .orElseThrow();
    }

    private static boolean isLost(Liveness peer, int unanswered) {
        return peer.isLost(() -> List.of(entry(2001, 9), entry(2000, unanswered)));
    }

    private static TcpTable.Entry entry(int peerPort, int unanswered) {
        return new TcpTable.Entry(
                new InetSocketAddress(1000), new InetSocketAddress(peerPort), TcpTable.ESTABLISHED, unanswered, 0, -1);
    }
}
