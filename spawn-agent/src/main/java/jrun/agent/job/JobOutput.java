package jrun.agent.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.Inlet;
import jrun.protocol.FromAgent;

/**
 * Carries the stdout and stderr of a job's ranks. Only a window of bytes may be on its way: when the caller reads
 * slowly, the pipes are left to fill and the ranks wait.
 */
final class JobOutput {
    private static final int ALL_NODES_WINDOW = 32 << 20;
    private static final long PROMPT_MILLIS = 100;
    private static final int STDIO_BUFFER = 4096;
    private static final int DEFAULT_PIPE_SIZE = 65_536;

    private final EventLoop loop;
    private final Consumer<FromAgent.News> report;
    private final Runnable onAllEnded;
    private final boolean onlyRank;
    private final List<Stream> open = new ArrayList<>();
    private long window;
    private long total;

    JobOutput(EventLoop loop, int nodes, boolean onlyRank, Consumer<FromAgent.News> report, Runnable onAllEnded) {
        this.loop = loop;
        this.onlyRank = onlyRank;
        this.report = report;
        this.onAllEnded = onAllEnded;
        window = Math.clamp(ALL_NODES_WINDOW / nodes, 16 << 10, 1 << 20);
    }

    /** Takes over the reading end of a rank's pipe. */
    Stream carry(int rank, boolean stderr, int fd) {
        Fd.makeNonBlocking(fd);
        var stream = new Stream(rank, stderr, fd);
        stream.inlet.setPaused(isPaused());
        open.add(stream);
        return stream;
    }

    /** Widens the window by bytes that have been written out. */
    void taken(long bytes) {
        boolean wasPaused = isPaused();
        window += bytes;
        if (wasPaused != isPaused()) {
            // Pipes are read in the order that they resume, so no rank may always be first.
            Collections.rotate(open, 1);
            open.forEach(stream -> stream.inlet.setPaused(isPaused()));
        }
    }

    boolean isPaused() {
        return window <= 0;
    }

    boolean hasEnded() {
        return open.isEmpty();
    }

    long total() {
        return total;
    }

    /** Sends what the pipes hold, and closes them whether or not something still has their other ends. */
    void close() {
        for (Stream stream : List.copyOf(open)) {
            stream.drain();
            stream.ended();
        }
    }

    /** One pipe. */
    final class Stream implements Inlet.Sink {
        private final int rank;
        private final boolean stderr;
        private final int fd;
        private final Inlet inlet;
        private final LineBuffer lines = new LineBuffer();
        private boolean used;
        private boolean enlarged;
        private boolean timing;
        private boolean moreIsBuffered;
        private boolean lineEndedMeanwhile;

        private Stream(int rank, boolean stderr, int fd) {
            this.rank = rank;
            this.stderr = stderr;
            this.fd = fd;
            this.inlet = new Inlet(loop, fd, this);
        }

        void drain() {
            inlet.drain();
        }

        @Override
        public void received(byte[] bytes, int length) {
            if (length == DEFAULT_PIPE_SIZE && !enlarged) {
                enlarged = true;
                Fd.enlargePipe(fd);
            }
            // stdio writes a full buffer wherever it ends. That is no prompt, and the line's rest may be long in
            // coming.
            moreIsBuffered = length % STDIO_BUFFER == 0 && !onlyRank;
            byte[] whole = lines.add(bytes, length);
            if (whole.length > 0) {
                lineEndedMeanwhile = true;
                send(whole, false);
            }
            watchForPrompt();
        }

        @Override
        public void ended() {
            if (open.remove(this)) {
                inlet.stop();
                loop.close(fd);
                if (used || !lines.isEmpty()) {
                    send(lines.take(), true);
                }
                if (open.isEmpty()) {
                    onAllEnded.run();
                }
            }
        }

        private void watchForPrompt() {
            if (!timing && !lines.isEmpty() && !moreIsBuffered) {
                timing = true;
                lineEndedMeanwhile = false;
                loop.after(PROMPT_MILLIS, this::showPrompt);
            }
        }

        private void showPrompt() {
            timing = false;
            if (isPaused() || lineEndedMeanwhile || moreIsBuffered) {
                watchForPrompt();
            } else if (!lines.isEmpty()) {
                send(lines.take(), false);
            }
        }

        private void send(byte[] bytes, boolean last) {
            used = true;
            total += bytes.length;
            report.accept(new FromAgent.Output(rank, stderr, bytes, last));
            taken(-bytes.length);
        }
    }
}
