package jrun.agent.uplink;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Inlet;
import jrun.linux.Outlet;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.ProtocolException;
import jrun.protocol.wire.SealedConnection;
import jrun.protocol.wire.Ticket;

/** One way to the coordinator: a TCP socket, or the login's stdin and stdout. */
final class Route implements Inlet.Sink {
    private final EventLoop loop;
    private final int fd;
    private final Inlet inlet;
    private final Outlet outlet;
    private final SealedConnection<ToAgent, FromAgent> connection;
    private final BiConsumer<Route, ToAgent> onMessage;
    private final Consumer<Route> onEnd;
    private boolean closed;

    Route(
            EventLoop loop,
            int fd,
            Outlet outlet,
            Ticket ticket,
            BiConsumer<Route, ToAgent> onMessage,
            Consumer<Route> onEnd) {
        this.loop = loop;
        this.fd = fd;
        this.outlet = outlet;
        this.onMessage = onMessage;
        this.onEnd = onEnd;
        inlet = new Inlet(loop, fd, this);
        connection = SealedConnection.dial(ticket.agent(), ticket.secret(), outlet::write);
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
            inlet.stop();
            outlet.stop();
            // Descriptors 0 to 2 stay taken, so that a rank's pipe never gets one of their numbers.
            if (fd > 2) {
                loop.close(fd);
            }
        }
    }
}
