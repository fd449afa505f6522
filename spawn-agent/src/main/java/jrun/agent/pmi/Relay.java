package jrun.agent.pmi;

import java.util.Arrays;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Inlet;
import jrun.linux.Outlet;
import jrun.pmi.node.Limits;

/** Copies bytes both ways between two non-blocking sockets, which it owns, until one of them ends. */
final class Relay {
    private final EventLoop loop;
    private final Consumer<Relay> onClosed;
    private final Direction up;
    private final Direction down;
    private boolean closed;

    private final class Direction implements Inlet.Sink {
        private final int from;
        private final Inlet inlet;
        private final Outlet outlet;
        private boolean ended;

        Direction(int from, int to) {
            this.from = from;
            inlet = new Inlet(loop, from, this);
            outlet = new Outlet(loop, to, this::regulate);
        }

        @Override
        public void received(byte[] bytes, int length) {
            outlet.write(Arrays.copyOf(bytes, length));
            regulate();
        }

        @Override
        public void ended() {
            ended = true;
            regulate();
        }

        private void regulate() {
            inlet.setPaused(outlet.backlog() > Limits.UNREAD_REPLY_BYTES);
            if (ended && outlet.backlog() == 0) {
                close();
            }
        }

        private void stop() {
            inlet.stop();
            outlet.stop();
        }
    }

    /** {@code opening} is what has already been read from the client. */
    Relay(EventLoop loop, int client, byte[] opening, int server, Consumer<Relay> onClosed) {
        this.loop = loop;
        this.onClosed = onClosed;
        up = new Direction(client, server);
        down = new Direction(server, client);
        up.received(opening, opening.length);
    }

    void drain() {
        up.inlet.drain();
    }

    void close() {
        if (!closed) {
            closed = true;
            up.stop();
            down.stop();
            loop.close(up.from);
            loop.close(down.from);
            onClosed.accept(this);
        }
    }
}
