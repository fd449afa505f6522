package jrun.agent.pmi;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import jrun.agent.cleanup.SharedMemory;
import jrun.linux.Child;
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
    private final HangUps hangUps = new HangUps();
    private final Set<Integer> contacted = new HashSet<>();
    private @Nullable LoopbackListener listener;

    WireService(EventLoop loop, JobSpec spec, PmiOwner owner) {
        this.loop = loop;
        this.spec = spec;
        server = new NodeServer(spec, new HubLink(spec, owner, 0), (rank, again) -> {
            contacted.add(rank);
            hangUps.forget(rank);
            if (again) {
                owner.refuseSecondInitializer(rank, false);
            }
        });
    }

    int connect(int rank, Map<String, String> environment) {
        if (spec.settings().pmi().port()) {
            offerPort(rank, environment);
            return -1;
        }
        environment.put("PMI_FD", Integer.toString(Child.EXTRA_DESCRIPTOR));
        Fd.Pair ends = Fd.socketPair();
        Fd.makeNonBlocking(ends.read());
        sockets.put(rank, serve(ends.read(), rank));
        return ends.write();
    }

    void exited(int rank) {
        RankSocket socket = sockets.get(rank);
        if (socket != null) {
            socket.drain();
        }
    }

    long nanosSinceHangUp(int rank) {
        return hangUps.nanosSince(rank);
    }

    void deliver(PmiMessage message) {
        server.deliver(message);
    }

    Map<String, String> keys() {
        return server.keys();
    }

    void close() {
        sockets.values().forEach(RankSocket::close);
        if (listener != null) {
            listener.close();
        }
        if (server.hasUnfinishedRanks()) {
            SharedMemory.removeLeftovers(spec.id(), server.broadcasts());
        }
    }

    private RankSocket serve(int fd, int rank) {
        return new RankSocket(loop, fd, server, rank, () -> {
            if (server.isUnfinished(rank) || !contacted.contains(rank)) {
                hangUps.add(rank, contacted.contains(rank));
            }
        });
    }

    /** The id is random, so that a rank of the user's other job cannot pass for this one's by mistake. */
    private void offerPort(int rank, Map<String, String> environment) {
        if (listener == null) {
            listener = new LoopbackListener(
                    loop, spec.ranks().size(), this::admit, why -> server.hub().failed(rank, why));
        }
        String id;
        do {
            id = Integer.toString(ByteBuffer.wrap(Entropy.bytes(Integer.BYTES)).getInt() >>> 1);
        } while (rankOfId.putIfAbsent(id, rank) != null);
        environment.put("PMI_PORT", "127.0.0.1:" + listener.port());
        environment.put("PMI_ID", id);
    }

    private boolean admit(LoopbackListener.Connection connection) {
        boolean pmi2 = PortOpening.asksForPmi2(connection.opening());
        if (pmi2) {
            connection.greet(PortOpening.PMI2_GREETING + "\n");
        }
        for (String id : PortOpening.ids(connection.opening())) {
            Integer rank = rankOfId.get(id);
            if (rank != null) {
                // A rank connects anew for each MPI session.
                exited(rank);
                var socket = serve(connection.take(), rank);
                RankSocket earlier = sockets.put(rank, socket);
                if (earlier != null) {
                    earlier.close();
                }
                socket.replay(connection.opening(), pmi2);
                return true;
            }
        }
        return false;
    }
}
