package jrun.linux;

import java.util.ArrayDeque;

/**
 * Writes to a non-blocking descriptor on a loop, queueing what does not fit. Once the reader is gone, bytes are
 * dropped. Whoever opened the descriptor closes it, after {@link #stop}.
 */
public final class FdWriter {
    private final EventLoop loop;
    private final int fd;
    private final Runnable onProgress;
    private final ArrayDeque<byte[]> queue = new ArrayDeque<>();
    private int offset;
    private long backlog;
    private boolean waiting;
    private boolean stopped;

    /** {@code onProgress} runs after queued bytes have been written or dropped. */
    public FdWriter(EventLoop loop, int fd, Runnable onProgress) {
        this.loop = loop;
        this.fd = fd;
        this.onProgress = onProgress;
    }

    public void write(byte[] bytes) {
        if (!stopped) {
            queue.add(bytes);
            backlog += bytes.length;
            if (queue.size() == 1) {
                flush();
            }
        }
    }

    public boolean isOpen() {
        return !stopped;
    }

    /** Bytes not yet written. */
    public long backlog() {
        return backlog;
    }

    public void stop() {
        if (!stopped) {
            stopped = true;
            queue.clear();
            backlog = 0;
            loop.onWritable(fd, null);
        }
    }

    private void flush() {
        while (!queue.isEmpty()) {
            byte[] head = queue.element();
            int count = Fd.write(fd, head, offset, head.length - offset);
            if (count == -Libc.EAGAIN) {
                waiting = true;
                loop.onWritable(fd, this::resume);
                return;
            }
            if (count < 0) {
                stop();
                return;
            }
            backlog -= count;
            offset += count;
            if (offset == head.length) {
                queue.remove();
                offset = 0;
            }
        }
        if (waiting) {
            waiting = false;
            loop.onWritable(fd, null);
        }
    }

    private void resume() {
        flush();
        onProgress.run();
    }
}
