package jrun.agent.uplink;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.FdReader;
import jrun.linux.FdWriter;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.ProtocolException;
import jrun.protocol.wire.SealedConnection;
import jrun.protocol.wire.Ticket;

/** One way to the coordinator: a TCP socket, or the login's stdin and stdout. */
final class Route implements FdReader.Sink {
    private final EventLoop loop;
    private final int fd;
    private final FdReader reader;
    private final FdWriter writer;
    private final SealedConnection<ToAgent, FromAgent> connection;
    private final BiConsumer<Route, ToAgent> onMessage;
    private final Consumer<Route> onEnd;
    private boolean closed;

    Route(
            EventLoop loop,
            int fd,
            FdWriter writer,
            Ticket ticket,
            BiConsumer<Route, ToAgent> onMessage,
            Consumer<Route> onEnd) {
        this.loop = loop;
        this.fd = fd;
        this.writer = writer;
        this.onMessage = onMessage;
        this.onEnd = onEnd;
        reader = new FdReader(loop, fd, this);
        connection = SealedConnection.dial(ticket.agent(), ticket.secret(), writer::write);
    }

    int fd() {
        return fd;
    }

    void send(FromAgent message) {
        if (!closed) {
            connection.send(message);
        }
    }

    @Override
    public void received(byte[] bytes, int length) {
        try {
            connection.received(ByteBuffer.wrap(bytes, 0, length), message -> onMessage.accept(this, message));
        } catch (ProtocolException notOurCoordinator) {
            ended();
        }
    }

    @Override
    public void ended() {
        close();
        onEnd.accept(this);
    }

    void close() {
        if (!closed) {
            closed = true;
            reader.stop();
            writer.stop();
            // Descriptors 0 to 2 stay taken, so that a rank's pipe never gets one of their numbers.
            if (fd > 2) {
                loop.close(fd);
            }
        }
    }
}
