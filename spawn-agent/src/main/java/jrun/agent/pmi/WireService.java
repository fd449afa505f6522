package jrun.agent.pmi;

import java.util.HashMap;
import java.util.Map;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.Uplink;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;

/** Offers PMI-1 and PMI-2 to a job's ranks. */
final class WireService implements JobPmi {
    private final EventLoop loop;
    private final JobSpec spec;
    private final NodeServer server;
    private final Map<Integer, RankSocket> sockets = new HashMap<>();

    WireService(EventLoop loop, JobSpec spec, Uplink uplink) {
        this.loop = loop;
        this.spec = spec;
        server = new NodeServer(spec, uplink);
    }

    @Override
    public int connect(int rank, Map<String, String> environment) {
        environment.keySet().removeIf(name -> name.startsWith("PMI_"));
        environment.put("PMI_RANK", Integer.toString(rank));
        environment.put("PMI_SIZE", Integer.toString(spec.layout().size()));
        environment.put("PMI_FD", "3");
        if (spec.parentage() != null) {
            environment.put("PMI_SPAWNED", "1");
        }
        Fd.Pair ends = Fd.socketPair();
        Fd.makeNonBlocking(ends.read());
        sockets.put(rank, new RankSocket(loop, ends.read(), server, rank));
        return ends.write();
    }

    @Override
    public void exited(int rank, boolean succeeded) {
        RankSocket socket = sockets.get(rank);
        if (socket != null) {
            socket.drain();
        }
    }

    @Override
    public void deliver(PmiMessage message) {
        server.deliver(message);
    }

    @Override
    public Map<String, String> keys() {
        return server.keys();
    }

    @Override
    public void close() {
        sockets.values().forEach(RankSocket::close);
    }
}
