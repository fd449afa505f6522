package jrun.agent.job;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.FdReader;
import jrun.protocol.FromAgent;
import org.jspecify.annotations.Nullable;

/**
 * Carries the stdout and stderr of a job's ranks. Only a window of bytes may be on its way: when the caller reads
 * slowly, the pipes are left to fill and the ranks wait.
 */
final class JobOutput {
    private static final int ALL_NODES_WINDOW = 32 << 20;
    private static final int SMALLEST_WINDOW = 16 << 10;

    /** Added when the job is ended, because a rank that waits to write cannot save its work. */
    private static final int ALL_NODES_ENDING_WINDOW = 64 << 20;

    private static final long STUCK_READER_MILLIS = 1000;
    private static final long PROMPT_MILLIS = 100;
    private static final int STDIO_BUFFER = 4096;
    private static final int DEFAULT_PIPE_SIZE = 65_536;

    /** Past this, over all jobs, a long line is passed on as it comes, and the coordinator keeps it whole. */
    private static final long MOST_HELD_BYTES = 32 << 20;

    private static final AtomicLong HELD_BYTES = new AtomicLong();

    private final EventLoop loop;
    private final Consumer<FromAgent.JobEvent> report;
    private final Runnable onAllEnded;
    private final int nodes;
    private final int readSize;
    private final boolean onlyRank;
    private final List<Stream> open = new ArrayList<>();
    private EventLoop.@Nullable Timer stuckReader;
    private long window;
    private long total;
    private long dropped;
    private boolean paused;
    private boolean ending;
    private boolean dropping;

    JobOutput(EventLoop loop, int nodes, boolean onlyRank, Consumer<FromAgent.JobEvent> report, Runnable onAllEnded) {
        this.loop = loop;
        this.nodes = nodes;
        this.onlyRank = onlyRank;
        this.report = report;
        this.onAllEnded = onAllEnded;
        window = Math.clamp(ALL_NODES_WINDOW / nodes, SMALLEST_WINDOW, 1 << 20);
        readSize = (int) Math.min(window, Fd.CHUNK);
    }

    /** Takes over the reading end of a rank's pipe or terminal. */
    Stream carry(int rank, boolean stderr, int fd) {
        Fd.makeNonBlocking(fd);
        var stream = new Stream(rank, stderr, fd);
        stream.reader.setPaused(paused);
        open.add(stream);
        return stream;
    }

    /** Widens the window by bytes that have been written out. */
    void taken(long bytes) {
        window += bytes;
        dropping &= window <= 0;
        if (stuckReader != null) {
            stuckReader.cancel();
            stuckReader = null;
        }
        regulate();
    }

    void continueLine(int rank, boolean stderr) {
        for (Stream stream : List.copyOf(open)) {
            if (stream.rank == rank && stream.stderr == stderr) {
                stream.awaited = true;
                stream.sendWhatFits();
            }
        }
        regulate();
    }

    /** From now on no reader may hold the ranks up: what neither it nor a much wider window takes is dropped. */
    void jobIsEnding() {
        if (!ending) {
            ending = true;
            taken(Math.max(ALL_NODES_ENDING_WINDOW / nodes, SMALLEST_WINDOW));
        }
    }

    boolean isWaitingForReader() {
        return paused && !open.isEmpty();
    }

    boolean hasEnded() {
        return open.isEmpty();
    }

    long total() {
        return total;
    }

    /** Sends what the pipes hold, and closes them whether or not something still has their other ends. */
    void close() {
        if (dropping) {
            regulate();
        } else {
            taken(Long.MAX_VALUE / 4);
        }
        for (Stream stream : List.copyOf(open)) {
            stream.reader.drain();
            stream.ended();
        }
        if (dropped > 0) {
            report.accept(new FromAgent.OutputDropped(dropped));
        }
    }

    private boolean hasRoom() {
        return window > 0 || dropping;
    }

    private void regulate() {
        if (paused && hasRoom()) {
            // Pipes are read in the order that they resume, so no rank may always be first.
            Collections.rotate(open, 1);
            paused = false;
            List.copyOf(open).forEach(Stream::sendWhatFits);
        }
        if (!paused && !hasRoom()) {
            paused = true;
            open.forEach(Stream::pauseUnlessWanted);
        }
        if (paused && ending && stuckReader == null) {
            stuckReader = loop.after(STUCK_READER_MILLIS, () -> {
                stuckReader = null;
                dropping = true;
                regulate();
            });
        }
    }

    /** One pipe or terminal. */
    final class Stream implements FdReader.Sink {
        private final int rank;
        private final boolean stderr;
        private final int fd;
        private final FdReader reader;
        private final LineBuffer lines = new LineBuffer();
        private boolean used;
        private boolean enlarged;
        private boolean timing;
        private boolean moreIsBuffered;
        private boolean lineEndedMeanwhile;
        private boolean awaited;
        private boolean atEnd;

        private Stream(int rank, boolean stderr, int fd) {
            this.rank = rank;
            this.stderr = stderr;
            this.fd = fd;
            this.reader = new FdReader(loop, fd, this);
        }

        /** Reads what the rank wrote last, so that this comes before the news of its exit. */
        void catchUp() {
            if (!paused) {
                reader.drain();
            }
        }

        @Override
        public int maxRead() {
            return readSize;
        }

        @Override
        public void received(byte[] bytes, int length) {
            if (length == DEFAULT_PIPE_SIZE && !enlarged) {
                enlarged = true;
                Fd.enlargePipe(fd);
            }
            used = true;
            // stdio writes a full buffer wherever it ends. That is no prompt, and the rest may be long in coming.
            moreIsBuffered = length % STDIO_BUFFER == 0 && !onlyRank;
            lineEndedMeanwhile |= lines.add(bytes, length);
            if (HELD_BYTES.addAndGet(length) > MOST_HELD_BYTES && lines.unfinishedBytes() > 4 * STDIO_BUFFER) {
                lines.release();
            }
            sendWhatFits();
            regulate();
            watchForPrompt();
        }

        @Override
        public void ended() {
            if (!atEnd) {
                atEnd = true;
                reader.stop();
                loop.close(fd);
                lines.release();
                sendWhatFits();
                regulate();
            }
        }

        private void sendWhatFits() {
            while (lines.hasPiece() && (hasRoom() || awaited)) {
                byte[] piece = lines.nextPiece();
                HELD_BYTES.addAndGet(-piece.length);
                total += piece.length;
                if (dropping) {
                    dropped += piece.length;
                } else {
                    window -= piece.length;
                    report.accept(new FromAgent.Output(rank, stderr, piece, false));
                }
                awaited = false;
            }
            pauseUnlessWanted();
            if (atEnd && !lines.hasPiece() && open.remove(this)) {
                if (used) {
                    report.accept(new FromAgent.Output(rank, stderr, new byte[0], true));
                }
                if (open.isEmpty()) {
                    onAllEnded.run();
                }
            }
        }

        private void pauseUnlessWanted() {
            reader.setPaused(!hasRoom() && !awaited);
        }

        private void watchForPrompt() {
            if (!timing && lines.unfinishedBytes() > 0 && !moreIsBuffered) {
                timing = true;
                lineEndedMeanwhile = false;
                loop.after(PROMPT_MILLIS, this::showPrompt);
            }
        }

        private void showPrompt() {
            timing = false;
            if (paused || lineEndedMeanwhile || moreIsBuffered) {
                watchForPrompt();
            } else {
                lines.release();
                sendWhatFits();
                regulate();
            }
        }
    }
}
