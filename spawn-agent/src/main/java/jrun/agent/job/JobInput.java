package jrun.agent.job;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.FdWriter;
import jrun.protocol.FromAgent;

/** Feeds stdin to the ranks that read it, at the pace of the slowest that is reading at all. */
final class JobInput {
    /** Tells the coordinator that nobody here reads any more. */
    static final int NO_READER = -1;

    private static final long STALL_MILLIS = 1000;

    /** How far the others may get ahead of a rank that does not read, and may well be waiting for them. */
    private static final long MOST_SAVED_BYTES = 64 << 20;

    private record Pipe(int fd, FdWriter writer) {}

    private final EventLoop loop;
    private final boolean shared;
    private final Consumer<FromAgent.JobEvent> report;
    private final Map<Integer, Pipe> pipes = new LinkedHashMap<>();
    private final Set<Integer> stalled = new HashSet<>();
    private final Set<Integer> readMeanwhile = new HashSet<>();
    private long unacknowledged;
    private boolean timing;
    private boolean warned;
    private boolean ended;

    /** {@code shared} says that more than one rank of the job reads. */
    JobInput(EventLoop loop, boolean shared, Consumer<FromAgent.JobEvent> report) {
        this.loop = loop;
        this.shared = shared;
        this.report = report;
    }

    /** Takes over the writing end of a rank's pipe. */
    void feed(int rank, int fd) {
        Fd.makeNonBlocking(fd);
        pipes.put(rank, new Pipe(fd, new FdWriter(loop, fd, () -> {
            readMeanwhile.add(rank);
            stalled.remove(rank);
            progressed();
        })));
    }

    /** No bytes means the end. */
    void add(byte[] bytes) {
        if (bytes.length == 0) {
            ended = true;
        } else {
            unacknowledged += bytes.length;
            for (Pipe pipe : pipes.values()) {
                if (bytes.length >= Fd.CHUNK / 4) {
                    Fd.enlargePipe(pipe.fd);
                }
                pipe.writer.write(bytes);
            }
        }
        progressed();
    }

    /** A child of the rank may still hold its pipe, and must not hold up the others. */
    void exited(int rank) {
        Pipe pipe = pipes.get(rank);
        if (shared && pipe != null) {
            pipe.writer.stop();
            progressed();
        }
    }

    void close() {
        ended = true;
        pipes.values().forEach(pipe -> pipe.writer.stop());
        progressed();
    }

    private void progressed() {
        long backlog = 0;
        for (var entries = pipes.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Integer, Pipe> entry = entries.next();
            FdWriter writer = entry.getValue().writer;
            backlog = Math.max(backlog, writer.backlog() - (stalled.contains(entry.getKey()) ? MOST_SAVED_BYTES : 0));
            if (!writer.isOpen() || (ended && writer.backlog() == 0)) {
                writer.stop();
                loop.close(entry.getValue().fd);
                entries.remove();
            }
        }
        if (!ended && unacknowledged > backlog) {
            report.accept(new FromAgent.InputTaken(pipes.isEmpty() ? NO_READER : (int) (unacknowledged - backlog)));
            unacknowledged = backlog;
        }
        if (shared && !ended && backlog > 0 && !timing && !warned) {
            timing = true;
            readMeanwhile.clear();
            loop.after(STALL_MILLIS, this::findStalled);
        }
    }

    private void findStalled() {
        timing = false;
        pipes.forEach((rank, pipe) -> {
            if (pipe.writer.backlog() > 0 && !readMeanwhile.contains(rank)) {
                boolean wasStalled = !stalled.add(rank);
                if (wasStalled && pipe.writer.backlog() > MOST_SAVED_BYTES && !warned && !ended) {
                    warned = true;
                    report.accept(
                            new FromAgent.Notice("a rank is not reading its stdin and is " + (MOST_SAVED_BYTES >> 20)
                                    + " MB behind, so no rank gets more until it reads or closes it"));
                }
            }
        });
        progressed();
    }
}
