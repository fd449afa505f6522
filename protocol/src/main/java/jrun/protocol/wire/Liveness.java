package jrun.protocol.wire;

import java.util.List;
import java.util.function.Supplier;
import jrun.linux.Fd;
import jrun.linux.Sockets;
import jrun.linux.TcpTable;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a peer is lost. A stopped or overloaded peer falls silent too, but its kernel still acknowledges
 * heartbeats, so only the time counts in which ours retransmits in vain.
 *
 * <p>TCP doubles its pause after each try, and may not try again until long after an outage is over. So an agent that
 * gets no answer <i>probes</i>: it opens a new connection to the coordinator at every beat, and one that succeeds shows
 * both ends that the network is back. Where an agent cannot probe, TCP's next try is waited for.
 */
public final class Liveness {
    private static final int BEATS_PER_TIMEOUT = 20;
    private static final long LONGEST_TCP_PAUSE_MILLIS = 120_000;

    /** For the last probe to be sent, and to arrive. */
    private static final int SPARE_BEATS = 2;

    private final long lostMillis;
    private final int localPort;
    private final int peerPort;
    private final boolean probed;
    private volatile boolean heard = true;
    private volatile boolean reached;
    private int silentBeats;
    private int unansweredBeats;
    private int unreachableBeats;

    /** The ports are those of the TCP connection that carries the heartbeats. */
    public Liveness(long lostMillis, int localPort, int peerPort, boolean probed) {
        this.lostMillis = lostMillis;
        this.localPort = localPort;
        this.peerPort = peerPort;
        this.probed = probed;
    }

    /** How often to send a heartbeat and call {@link #isLost}. */
    public static long intervalMillis(long lostMillis) {
        return Math.clamp(lostMillis / BEATS_PER_TIMEOUT, 50, 10_000);
    }

    /** By when TCP has tried again after an outage of this length. */
    public static long retriedWithinMillis(long outageMillis) {
        return outageMillis + Math.min(outageMillis + 1000, LONGEST_TCP_PAUSE_MILLIS);
    }

    public void heard() {
        heard = true;
    }

    public void probeSucceeded() {
        reached = true;
    }

    public boolean wantsProbe() {
        return probed && unansweredBeats > 0;
    }

    public boolean isLost(Supplier<List<TcpTable.Entry>> table) {
        silentBeats = heard ? 0 : silentBeats + 1;
        heard = false;
        // The two ends do not beat in step, so one silent beat means nothing.
        TcpTable.Entry socket = silentBeats < 2 ? null : find(table.get());
        boolean unanswered = socket != null && socket.unanswered() > 0;
        unansweredBeats = unanswered ? unansweredBeats + 1 : 0;
        unreachableBeats = unanswered && !reached ? unreachableBeats + 1 : 0;
        reached = false;
        if (socket != null && unansweredBeats == 1) {
            outlastKernel(socket);
        }
        return exceeds(unansweredBeats, longestMillis()) || (probed && exceeds(unreachableBeats, lostMillis));
    }

    /** Probes may get through while the connection itself never does, as when a firewall has forgotten it. */
    private long longestMillis() {
        return probed ? 2 * lostMillis + LONGEST_TCP_PAUSE_MILLIS : retriedWithinMillis(lostMillis);
    }

    private boolean exceeds(int beats, long millis) {
        return (beats - 1L - SPARE_BEATS) * intervalMillis(lostMillis) >= millis;
    }

    /** Left to itself, Linux gives a connection up after about 15 minutes, or much sooner at some sites. */
    private void outlastKernel(TcpTable.Entry socket) {
        Integer fd = Fd.sockets().get(socket.inode());
        if (fd != null) {
            Sockets.setPatience(fd, 2 * longestMillis());
        }
    }

    private TcpTable.@Nullable Entry find(List<TcpTable.Entry> table) {
        for (TcpTable.Entry socket : table) {
            if (socket.local().getPort() == localPort && socket.peer().getPort() == peerPort) {
                return socket;
            }
        }
        return null;
    }
}
