package jrun.agent.pmi;

import jrun.linux.EventLoop;
import jrun.linux.Inlet;
import jrun.linux.Outlet;
import jrun.pmi.node.Limits;
import jrun.pmi.node.NodeServer;
import jrun.pmi.wire.Session;

/** Carries one rank's PMI-1 or PMI-2 session over a non-blocking socket, which it owns. */
final class RankSocket implements Inlet.Sink {
    private final EventLoop loop;
    private final int fd;
    private final Session session;
    private final Inlet inlet;
    private final Outlet outlet;
    private boolean closed;

    RankSocket(EventLoop loop, int fd, NodeServer server, int rank) {
        this.loop = loop;
        this.fd = fd;
        outlet = new Outlet(loop, fd, () -> {});
        session = new Session(server, rank, this::reply);
        inlet = new Inlet(loop, fd, this);
    }

    @Override
    public void received(byte[] bytes, int length) {
        session.received(bytes, length);
    }

    @Override
    public void ended() {
        close();
    }

    void drain() {
        inlet.drain();
    }

    void close() {
        if (!closed) {
            closed = true;
            inlet.stop();
            outlet.stop();
            loop.close(fd);
        }
    }

    private void reply(byte[] bytes) {
        outlet.write(bytes);
        if (outlet.backlog() > Limits.UNREAD_REPLY_BYTES) {
            session.fail("left more than " + Limits.UNREAD_REPLY_BYTES / Limits.MIB + " MiB of PMI replies unread");
        }
    }
}
