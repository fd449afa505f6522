package jrun.protocol.wire;

import java.util.List;
import java.util.function.Supplier;
import jrun.linux.TcpTable;

/**
 * Tells a peer that is cut off from one that is stopped or overloaded. Both fall silent, but the second one's kernel
 * still acknowledges heartbeats. So a peer is lost only when it is silent and our kernel is retransmitting.
 */
public final class Liveness {
    private static final int BEATS_PER_TIMEOUT = 6;

    private final long intervalMillis;
    private final int localPort;
    private final int peerPort;
    private volatile boolean heard = true;
    private int silentBeats;

    /** The ports are those of the TCP connection that carries the heartbeats. */
    public Liveness(long lostMillis, int localPort, int peerPort) {
        this.intervalMillis = intervalMillis(lostMillis);
        this.localPort = localPort;
        this.peerPort = peerPort;
    }

    /** How often to send a heartbeat and call {@link #isLost}. */
    public static long intervalMillis(long lostMillis) {
        return Math.max(lostMillis / BEATS_PER_TIMEOUT, 50);
    }

    public long intervalMillis() {
        return intervalMillis;
    }

    public void heard() {
        heard = true;
    }

    public boolean isLost(Supplier<List<TcpTable.Entry>> table) {
        silentBeats = heard ? 0 : silentBeats + 1;
        heard = false;
        return silentBeats >= BEATS_PER_TIMEOUT - 1
                && table.get().stream()
                        .anyMatch(socket -> socket.localPort() == localPort
                                && socket.peerPort() == peerPort
                                && socket.unanswered() >= 2);
    }
}
