package jrun.agent.pmi;

import java.util.Arrays;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.FdReader;
import jrun.linux.FdWriter;
import jrun.pmi.node.Limits;

/** Copies bytes both ways between two non-blocking sockets, which it owns, until one of them ends. */
final class SocketProxy {
    private final EventLoop loop;
    private final Consumer<SocketProxy> onClosed;
    private final Direction up;
    private final Direction down;
    private boolean closed;

    private final class Direction implements FdReader.Sink {
        private final int from;
        private final FdReader reader;
        private final FdWriter writer;
        private boolean ended;

        Direction(int from, int to) {
            this.from = from;
            reader = new FdReader(loop, from, this);
            writer = new FdWriter(loop, to, this::regulate);
        }

        @Override
        public void received(byte[] bytes, int length) {
            writer.write(Arrays.copyOf(bytes, length));
            regulate();
        }

        @Override
        public void ended() {
            ended = true;
            regulate();
        }

        private void regulate() {
            reader.setPaused(writer.backlog() > Limits.UNREAD_REPLY_BYTES);
            if (ended && writer.backlog() == 0) {
                close();
            }
        }

        private void stop() {
            reader.stop();
            writer.stop();
        }
    }

    /** {@code opening} is what has already been read from the client. */
    SocketProxy(EventLoop loop, int client, byte[] opening, int server, Consumer<SocketProxy> onClosed) {
        this.loop = loop;
        this.onClosed = onClosed;
        up = new Direction(client, server);
        down = new Direction(server, client);
        up.received(opening, opening.length);
    }

    void drain() {
        up.reader.drain();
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
