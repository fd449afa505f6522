package jrun.agent.job;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.Outlet;

/** Feeds stdin to the ranks that read it, at the pace of the slowest. */
final class JobInput {
    /** Tells the coordinator that nobody here reads any more. */
    static final int NO_READER = -1;

    private final EventLoop loop;
    private final IntConsumer onTaken;
    private final Map<Integer, Outlet> pipes = new LinkedHashMap<>();
    private int unacknowledged;
    private boolean ended;

    JobInput(EventLoop loop, IntConsumer onTaken) {
        this.loop = loop;
        this.onTaken = onTaken;
    }

    /** Takes over the writing end of a rank's pipe. */
    void feed(int fd) {
        Fd.makeNonBlocking(fd);
        pipes.put(fd, new Outlet(loop, fd, this::progressed));
    }

    /** No bytes means the end. */
    void add(byte[] bytes) {
        if (bytes.length == 0) {
            ended = true;
        } else {
            unacknowledged += bytes.length;
            pipes.forEach((fd, pipe) -> {
                if (bytes.length >= Fd.CHUNK / 4) {
                    Fd.enlargePipe(fd);
                }
                pipe.write(bytes);
            });
        }
        progressed();
    }

    void close() {
        ended = true;
        pipes.values().forEach(Outlet::stop);
        progressed();
    }

    private void progressed() {
        long backlog = 0;
        for (var entries = pipes.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<Integer, Outlet> entry = entries.next();
            Outlet pipe = entry.getValue();
            backlog = Math.max(backlog, pipe.backlog());
            if (!pipe.isOpen() || (ended && pipe.backlog() == 0)) {
                pipe.stop();
                loop.close(entry.getKey());
                entries.remove();
            }
        }
        if (!ended && unacknowledged > backlog) {
            onTaken.accept(pipes.isEmpty() ? NO_READER : (int) (unacknowledged - backlog));
            unacknowledged = (int) backlog;
        }
    }
}
