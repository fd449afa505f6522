package jrun.coordinator.streams;

import java.util.HashMap;
import java.util.Map;
import jrun.bootstrap.shell.Tail;

/** The end of each rank's stderr, for the report if it is the one that fails. */
public final class StderrTails {
    /** About a screen. */
    private static final int SCROLLED_BYTES = 1500;

    /** {@code inSight} says that it was printed, and that little has been printed since. */
    public record Words(String text, boolean inSight) {}

    private record Kept(Tail tail, long totalThen) {}

    private final Map<Long, Kept> kept = new HashMap<>();
    private boolean printed;
    private long total;

    StderrTails(boolean printed) {
        this.printed = printed;
    }

    synchronized void notAllPrinted() {
        printed = false;
    }

    synchronized void add(Chunk chunk) {
        total += chunk.bytes().length;
        if (chunk.stderr() && chunk.bytes().length > 0) {
            Kept before = kept.get(chunk.source());
            Tail tail = before == null ? new Tail() : before.tail;
            tail.add(chunk.bytes(), chunk.bytes().length);
            kept.put(chunk.source(), new Kept(tail, total));
        }
    }

    public synchronized Words of(int world, int rank) {
        Kept words = kept.get(Chunk.source(world, rank));
        return words == null
                ? new Words("", true)
                : new Words(words.tail.text(), printed && total - words.totalThen < SCROLLED_BYTES);
    }
}
