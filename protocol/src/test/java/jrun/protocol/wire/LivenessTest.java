package jrun.protocol.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import jrun.linux.TcpTable;
import org.junit.jupiter.api.Test;

class LivenessTest {
    private final Liveness peer = new Liveness(30_000, 1000, 2000);

    @Test
    void aSilentPeerWhoseKernelAnswersIsNeverLost() {
        assertThat(IntStream.range(0, 100)).noneMatch(beat -> isLost(0));
    }

    @Test
    void aPeerThatAcknowledgesNothingIsLostWithinTheTimeout() {
        int beats =
                IntStream.range(1, 100).filter(beat -> isLost(3)).findFirst().orElseThrow();
        assertThat(beats * peer.intervalMillis()).isEqualTo(30_000);
    }

    @Test
    void lostPacketsDoNotCountWhileThePeerIsHeard() {
        for (int beat = 0; beat < 100; beat++) {
            peer.heard();
            assertThat(isLost(3)).isFalse();
        }
    }

    private boolean isLost(int unanswered) {
        InetAddress address = InetAddress.getLoopbackAddress();
        return peer.isLost(() -> List.of(
                new TcpTable.Entry(1000, address, 2000, false, unanswered, 1),
                new TcpTable.Entry(1000, address, 2001, false, 9, 2)));
    }
}
