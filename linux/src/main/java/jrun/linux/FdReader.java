package jrun.linux;

/** Reads a non-blocking descriptor on a loop. Whoever opened the descriptor closes it, after {@link #stop}. */
public final class FdReader {
    /** Takes what was read. */
    public interface Sink {
        /** The array is reused once this returns, or reads from another descriptor. */
        void received(byte[] bytes, int length);

        /** The other end has closed or failed. */
        void ended();

        /** The most bytes to read at once. */
        default int maxRead() {
            return Fd.CHUNK;
        }
    }

    /** A terminal counts only the front of what waits in it. */
    private static final int UNCOUNTED_BYTES = 128 << 10;

    private final EventLoop loop;
    private final int fd;
    private final Sink sink;
    private boolean stopped;

    public FdReader(EventLoop loop, int fd, Sink sink) {
        this.loop = loop;
        this.fd = fd;
        this.sink = sink;
        setPaused(false);
    }

    public void setPaused(boolean paused) {
        if (!stopped) {
            loop.onReadable(fd, paused ? null : this::read);
        }
    }

    /** Reads what is waiting now, paused or not, and notices the end if that is all. */
    public void drain() {
        int left = stopped ? 0 : Fd.available(fd) + UNCOUNTED_BYTES;
        while (left >= 0) {
            int count = read();
            if (count <= 0) {
                return;
            }
            left -= count;
        }
    }

    public void stop() {
        setPaused(true);
        stopped = true;
    }

    private int read() {
        if (stopped) {
            return 0;
        }
        byte[] buffer = loop.readBuffer();
        int count = Fd.read(fd, buffer, 0, sink.maxRead());
        if (count > 0) {
            sink.received(buffer, count);
        } else if (count != -Libc.EAGAIN) {
            stop();
            sink.ended();
        }
        return count;
    }
}
