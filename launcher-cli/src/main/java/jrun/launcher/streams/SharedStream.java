package jrun.launcher.streams;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import jrun.launcher.request.JobRequest.Label;
import jrun.linux.OsText;

/**
 * stdout or stderr, shared by all ranks. While one rank's line is unfinished the others wait, so that lines do not
 * tear. They wait only so long: the line may be a prompt that stays open for an hour.
 */
final class SharedStream implements Sink {
    static final long PATIENCE_MILLIS = 3000;

    private static final int MAX_HELD_BYTES = 32 << 20;
    private static final long NOBODY = -1;

    /** Takes the bytes. */
    interface Target {
        void write(byte[] bytes) throws IOException;
    }

    private final Target target;
    private final Label label;
    private ArrayDeque<Chunk> held = new ArrayDeque<>();
    private long heldBytes;
    private long heldSinceMillis;

    /** Who wrote the unfinished line, and whether the others are to wait for its end. */
    private long midLine = NOBODY;

    private boolean reserved;

    SharedStream(Target target, Label label) {
        this.target = target;
        this.label = label;
    }

    boolean isHolding() {
        return !held.isEmpty();
    }

    @Override
    public void write(Chunk chunk, long nowMillis) throws IOException {
        if (reserved && chunk.source() != midLine) {
            heldSinceMillis = held.isEmpty() ? nowMillis : heldSinceMillis;
            held.add(chunk);
            heldBytes += chunk.bytes().length;
        } else {
            emit(chunk);
        }
        release(nowMillis);
    }

    /** Writes what no longer has to wait. */
    void release(long nowMillis) throws IOException {
        while (!held.isEmpty()
                && (!reserved || heldBytes > MAX_HELD_BYTES || nowMillis - heldSinceMillis >= PATIENCE_MILLIS)) {
            boolean patienceIsOver = reserved;
            reserved = false;
            ArrayDeque<Chunk> waiting = held;
            held = new ArrayDeque<>();
            for (Chunk chunk : waiting) {
                // A rank's chunks keep their order: once one of them waits, so do those behind it.
                if (!patienceIsOver && reserved && chunk.source() != midLine) {
                    held.add(chunk);
                } else if (!patienceIsOver && !reserved && !held.isEmpty()) {
                    held.add(chunk);
                } else {
                    heldBytes -= chunk.bytes().length;
                    emit(chunk);
                }
            }
        }
    }

    @Override
    public void finish() throws IOException {
        release(heldSinceMillis + PATIENCE_MILLIS);
    }

    /** Writes jrun's own words, on lines of their own. */
    void interject(String text) throws IOException {
        target.write(OsText.encode(midLine == NOBODY ? text : "\n" + text));
        midLine = NOBODY;
        reserved = false;
    }

    private void emit(Chunk chunk) throws IOException {
        byte[] bytes = chunk.bytes();
        if (bytes.length > 0) {
            target.write(label == Label.NONE ? bytes : labelled(chunk));
            midLine = bytes[bytes.length - 1] == '\n' ? NOBODY : chunk.source();
            reserved = midLine != NOBODY;
        }
        if (chunk.last() && midLine == chunk.source()) {
            reserved = false;
        }
    }

    private byte[] labelled(Chunk chunk) {
        String world = chunk.world() == 0 ? "" : chunk.world() + ".";
        byte[] prefix = OsText.encode(
                label == Label.RANK
                        ? "[" + world + chunk.rank() + "] "
                        : "[" + (chunk.world() + 1) + "," + chunk.rank()
                                + (chunk.stderr() ? "]<stderr>: " : "]<stdout>: "));
        byte[] bytes = chunk.bytes();
        var out = new ByteArrayOutputStream(bytes.length + bytes.length / 8 + prefix.length);
        if (midLine != NOBODY && midLine != chunk.source()) {
            out.write('\n');
        }
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == '\n' || i == bytes.length - 1) {
                if (start > 0 || midLine != chunk.source()) {
                    out.writeBytes(prefix);
                }
                out.write(bytes, start, i + 1 - start);
                start = i + 1;
            }
        }
        return out.toByteArray();
    }
}
