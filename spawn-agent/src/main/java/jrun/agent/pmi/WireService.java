package jrun.agent.pmi;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import jrun.agent.cleanup.SharedMemory;
import jrun.linux.Entropy;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.NodeServer;
import jrun.pmi.wire.PortOpening;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Offers PMI-1 and PMI-2 to a job's ranks, on an inherited descriptor or on a port. */
final class WireService {
    private final EventLoop loop;
    private final JobSpec spec;
    private final NodeServer server;
    private final Map<Integer, RankSocket> sockets = new HashMap<>();
    private final Map<String, Integer> rankOfId = new HashMap<>();
    private @Nullable Doorway doorway;

    WireService(EventLoop loop, JobSpec spec, PmiOwner owner) {
        this.loop = loop;
        this.spec = spec;
        server = new NodeServer(spec, new HubLink(spec, owner, 0));
    }

    int connect(int rank, Map<String, String> environment) {
        if (spec.settings().pmi().port()) {
            offerPort(rank, environment);
            return -1;
        }
        environment.put("PMI_FD", "3");
        Fd.Pair ends = Fd.socketPair();
        Fd.makeNonBlocking(ends.read());
        sockets.put(rank, new RankSocket(loop, ends.read(), server, rank));
        return ends.write();
    }

    void exited(int rank) {
        RankSocket socket = sockets.get(rank);
        if (socket != null) {
            socket.drain();
        }
    }

    void deliver(PmiMessage message) {
        server.deliver(message);
    }

    Map<String, String> keys() {
        return server.keys();
    }

    void close() {
        sockets.values().forEach(RankSocket::close);
        if (doorway != null) {
            doorway.close();
        }
        if (server.hasUnfinishedRanks()) {
            SharedMemory.removeLeftovers(spec.name(), server.broadcasts());
        }
    }

    /** The id is all that tells a rank from a stranger, so it is random. */
    private void offerPort(int rank, Map<String, String> environment) {
        if (doorway == null) {
            doorway = new Doorway(
                    loop, spec.ranks().size(), this::admit, why -> server.hub().failed(rank, why));
        }
        String id;
        do {
            id = Integer.toString(ByteBuffer.wrap(Entropy.bytes(Integer.BYTES)).getInt() >>> 1);
        } while (rankOfId.putIfAbsent(id, rank) != null);
        environment.put("PMI_PORT", "127.0.0.1:" + doorway.port());
        environment.put("PMI_ID", id);
    }

    private boolean admit(Doorway.Visitor visitor) {
        boolean pmi2 = PortOpening.asksForPmi2(visitor.opening());
        if (pmi2) {
            visitor.greet(PortOpening.PMI2_GREETING + "\n");
        }
        for (String id : PortOpening.ids(visitor.opening())) {
            Integer rank = rankOfId.get(id);
            if (rank != null) {
                // A rank connects anew for each MPI session.
                exited(rank);
                var socket = new RankSocket(loop, visitor.take(), server, rank);
                RankSocket earlier = sockets.put(rank, socket);
                if (earlier != null) {
                    earlier.close();
                }
                socket.replay(visitor.opening(), pmi2);
                return true;
            }
        }
        return false;
    }
}
