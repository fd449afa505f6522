package jrun.coordinator.streams;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import jrun.linux.OsText;
import jrun.model.request.JobRequest.Label;
import org.jspecify.annotations.Nullable;

/**
 * A file that all ranks share: stdout, stderr, or both if they are one. While one rank's line is unfinished the others
 * wait, so that lines do not tear. They wait only so long, and once for each line: it may be a prompt or a progress bar
 * that stays open for an hour. What waits has not been taken from its node, so the nodes' windows bound it.
 */
final class SharedStream implements Sink {
    static final long PATIENCE_MILLIS = 3000;

    /** Past this, a line is no prompt, but data that is on its way. */
    private static final int LONG_LINE = 4096;

    private static final int LONGEST_LINE = 4 << 20;

    /** Takes the bytes. */
    interface Target {
        void write(boolean stderr, byte[] bytes);
    }

    private final Target target;
    private final Label label;
    private final LongSupplier millis;
    private final Consumer<Chunk> onWritten;
    private final ArrayDeque<Chunk> wholeLines = new ArrayDeque<>();
    private final LinkedHashMap<Long, List<Chunk>> unfinishedLines = new LinkedHashMap<>();
    private final Set<Long> givenUp = new HashSet<>();

    /** The last piece written, if it left its line unfinished, and whether the others are to wait for the end. */
    private @Nullable Chunk open;

    private boolean reserved;
    private long openBytes;
    private boolean urged;
    private boolean timing;
    private long deadline;

    SharedStream(Target target, Label label, LongSupplier millis, Consumer<Chunk> onWritten) {
        this.target = target;
        this.label = label;
        this.millis = millis;
        this.onWritten = onWritten;
    }

    boolean isHolding() {
        return !wholeLines.isEmpty() || !unfinishedLines.isEmpty();
    }

    @Override
    public void write(Chunk chunk) {
        if (mayPass(chunk)) {
            emit(chunk);
        } else {
            List<Chunk> line = unfinishedLines.computeIfAbsent(chunk.stream(), _ -> new ArrayList<>());
            line.add(chunk);
            if (chunk.endsLine() || chunk.last()) {
                wholeLines.addAll(line);
                unfinishedLines.remove(chunk.stream());
            }
        }
        advance();
    }

    /**
     * Stops waiting for a line whose time is up. Call it when no chunk is at hand, as one of those may end the line.
     */
    void releaseIfOverdue() {
        if (open != null && timing && millis.getAsLong() - deadline >= 0) {
            givenUp.add(open.stream());
            emitWholeLines();
            unfinishedLines.values().removeIf(line -> {
                boolean isPrompt =
                        line.stream().mapToInt(piece -> piece.bytes().length).sum() < LONG_LINE;
                if (isPrompt) {
                    givenUp.add(line.getFirst().stream());
                    line.forEach(this::emit);
                }
                return isPrompt;
            });
            reserved = false;
            advance();
        }
    }

    @Override
    public void finish() {
        while (isHolding()) {
            reserved = false;
            advance();
        }
    }

    /** What to write before jrun's own words, so that they start a line. */
    String breakLine() {
        String start = open == null ? "" : "\n";
        open = null;
        reserved = false;
        return start;
    }

    /** jrun's own words have been written. */
    void resume() {
        advance();
    }

    private boolean mayPass(Chunk chunk) {
        return open == null
                || !reserved
                || chunk.stream() == open.stream()
                // A rank does not wait for its own prompt.
                || (chunk.source() == open.source()
                        && openBytes < LONG_LINE
                        && chunk.bytes().length > 0
                        && !isHolding());
    }

    private void advance() {
        if (!reserved) {
            emitWholeLines();
        }
        while (!reserved && !unfinishedLines.isEmpty()) {
            unfinishedLines.pollFirstEntry().getValue().forEach(this::emit);
        }
        if (!isHolding()) {
            timing = false;
        } else if (open != null) {
            if (!timing) {
                timing = true;
                deadline = millis.getAsLong() + PATIENCE_MILLIS;
            }
            if (!urged) {
                urged = true;
                open.sender().continueLine(open.rank(), open.stderr());
            }
        }
    }

    private void emitWholeLines() {
        while (!wholeLines.isEmpty()) {
            emit(wholeLines.remove());
        }
    }

    private void emit(Chunk chunk) {
        byte[] bytes = chunk.bytes();
        boolean continues = open != null && open.stream() == chunk.stream();
        if (bytes.length > 0) {
            target.write(chunk.stderr(), label == Label.NONE ? bytes : labelled(chunk, continues));
            openBytes = (continues ? openBytes : 0) + bytes.length;
            timing &= continues && bytes.length < LONG_LINE;
            urged = false;
            open = chunk.endsLine() ? null : chunk;
            if (openBytes > LONGEST_LINE) {
                givenUp.add(chunk.stream());
            }
            reserved = open != null && !givenUp.contains(chunk.stream());
        }
        if (chunk.endsLine() || chunk.last()) {
            givenUp.remove(chunk.stream());
            reserved &= open != null && open.stream() != chunk.stream();
        }
        onWritten.accept(chunk);
    }

    private byte[] labelled(Chunk chunk, boolean continues) {
        String world = chunk.world() == 0 ? "" : chunk.world() + ".";
        byte[] prefix = OsText.encode(
                label == Label.RANK
                        ? "[" + world + chunk.rank() + "] "
                        : "[" + (chunk.world() + 1) + "," + chunk.rank()
                                + (chunk.stderr() ? "]<stderr>: " : "]<stdout>: "));
        byte[] bytes = chunk.bytes();
        var out = new ByteArrayOutputStream(bytes.length + bytes.length / 8 + prefix.length);
        if (open != null && !continues) {
            out.write('\n');
        }
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n' || i == bytes.length - 1) {
                if (start > 0 || !continues) {
                    out.writeBytes(prefix);
                }
                out.write(bytes, start, i + 1 - start);
                start = i + 1;
            }
        }
        return out.toByteArray();
    }
}
