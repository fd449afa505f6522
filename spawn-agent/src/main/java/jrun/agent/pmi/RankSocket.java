package jrun.agent.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import jrun.linux.EventLoop;
import jrun.linux.FdReader;
import jrun.linux.FdWriter;
import jrun.pmi.node.Limits;
import jrun.pmi.node.NodeServer;
import jrun.pmi.wire.Session;

/** Carries one rank's PMI-1 or PMI-2 session over a non-blocking socket, which it owns. */
final class RankSocket implements FdReader.Sink {
    private final EventLoop loop;
    private final int fd;
    private final Session session;
    private final FdReader reader;
    private final FdWriter writer;
    private final Runnable onHangUp;
    private boolean closed;
    private boolean muted;

    RankSocket(EventLoop loop, int fd, NodeServer server, int rank, Runnable onHangUp) {
        this.onHangUp = onHangUp;
        this.loop = loop;
        this.fd = fd;
        writer = new FdWriter(loop, fd, () -> {});
        session = new Session(server, rank, this::reply);
        reader = new FdReader(loop, fd, this);
    }

    @Override
    public void received(byte[] bytes, int length) {
        session.received(bytes, length);
    }

    @Override
    public void ended() {
        close();
        onHangUp.run();
    }

    /** Replays what the rank sent before it was known. {@code greeted} says that its first line has been answered. */
    void replay(String opening, boolean greeted) {
        muted = greeted;
        received(opening.getBytes(ISO_8859_1), opening.length());
    }

    void drain() {
        reader.drain();
    }

    void close() {
        if (!closed) {
            closed = true;
            reader.stop();
            writer.stop();
            loop.close(fd);
        }
    }

    private void reply(byte[] bytes) {
        if (muted) {
            muted = false;
            return;
        }
        writer.write(bytes);
        if (writer.backlog() > Limits.UNREAD_REPLY_BYTES) {
            session.fail("left more than " + Limits.UNREAD_REPLY_BYTES / Limits.MIB + " MiB of PMI replies unread");
        }
    }
}
