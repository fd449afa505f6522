package jrun.agent.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.FdReader;
import jrun.linux.LoopbackPeer;
import jrun.linux.Sockets;

/**
 * A loopback port for a job's ranks. Anyone on the node can connect to it, so the connections of other users are closed
 * unread. Those of the job's own user have no effect on the job until their opening bytes show that they belong there.
 */
final class LoopbackListener {
    private static final int LONGEST_OPENING = 4096;
    private static final int SPARE_CONNECTIONS = 64;
    private static final int ENFILE = 23;
    private static final int EMFILE = 24;

    private final EventLoop loop;
    private final int listener = Sockets.listenOnLoopback();
    private final int mostUnidentified;
    private final Predicate<Connection> admit;
    private final Consumer<String> fail;
    private final LinkedHashSet<Connection> unidentified = new LinkedHashSet<>();

    /** A connection that has yet to be admitted. */
    final class Connection implements FdReader.Sink {
        private final int fd;
        private final FdReader reader;
        private String opening = "";
        private boolean greeted;

        private Connection(int fd) {
            this.fd = fd;
            reader = new FdReader(loop, fd, this);
        }

        /** All that it has sent, one character per byte. */
        String opening() {
            return opening;
        }

        /** Answers a client that waits for a greeting before it says who it is. Only the first call counts. */
        void greet(String text) {
            if (!greeted) {
                greeted = true;
                Fd.write(fd, text.getBytes(ISO_8859_1), 0, text.length());
            }
        }

        /** Hands the descriptor over. */
        int take() {
            unidentified.remove(this);
            reader.stop();
            return fd;
        }

        @Override
        public void received(byte[] bytes, int length) {
            opening += new String(bytes, 0, length, ISO_8859_1);
            if (!admit.test(this) && opening.length() > LONGEST_OPENING) {
                ended();
            }
        }

        @Override
        public void ended() {
            loop.close(take());
        }
    }

    /** {@code admit} sees a client whenever it has sent more, and says whether it took it. */
    LoopbackListener(EventLoop loop, int ranks, Predicate<Connection> admit, Consumer<String> fail) {
        this.loop = loop;
        this.admit = admit;
        this.fail = fail;
        mostUnidentified = ranks + SPARE_CONNECTIONS;
        loop.onReadable(listener, this::accept);
    }

    int port() {
        return Sockets.localAddress(listener).getPort();
    }

    void close() {
        loop.close(listener);
        List.copyOf(unidentified).forEach(Connection::ended);
    }

    private void accept() {
        int fd = Sockets.accept(listener);
        if (fd >= 0 && !LoopbackPeer.isSameUser(fd)) {
            Fd.close(fd);
        } else if (fd >= 0) {
            unidentified.add(new Connection(fd));
            if (unidentified.size() > mostUnidentified) {
                unidentified.getFirst().ended();
            }
        } else if (fd == -EMFILE || fd == -ENFILE) {
            loop.onReadable(listener, null);
            fail.accept("cannot connect to PMI, because the agent has run out of descriptors; raise ulimit -Hn");
        }
    }
}
