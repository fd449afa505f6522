package jrun.agent.job;

import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts a stream of bytes into pieces to send: whole lines, or parts of one long line. An unfinished line is held. */
final class LineBuffer {
    static final int MAX_LINE = 4 << 20;
    private static final int PIECE = 16 << 10;

    private final ArrayDeque<byte[]> ready = new ArrayDeque<>();
    private final List<byte[]> unfinished = new ArrayList<>();
    private ByteArrayOutputStream tail = new ByteArrayOutputStream(0);
    private int unfinishedBytes;
    private boolean lineIsOpen;

    /** Says whether the bytes end a line. */
    boolean add(byte[] bytes, int length) {
        int end = length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        if (end > 0) {
            byte[] lines = Arrays.copyOf(takeUnfinished(), tail.size() + end);
            System.arraycopy(bytes, 0, lines, tail.size(), end);
            tail.reset();
            ready.add(lines);
            lineIsOpen = false;
        }
        tail.write(bytes, end, length - end);
        unfinishedBytes += length - end;
        if (tail.size() >= PIECE) {
            unfinished.add(tail.toByteArray());
            tail = new ByteArrayOutputStream(0);
        }
        // Other ranks' output waits for the rest of a line that has been begun.
        if (lineIsOpen || unfinishedBytes > MAX_LINE) {
            release();
        }
        return end > 0;
    }

    /** Gives up holding the unfinished line. */
    void release() {
        lineIsOpen |= unfinishedBytes > 0;
        byte[] rest = takeUnfinished();
        tail.reset();
        if (rest.length > 0) {
            ready.add(rest);
        }
    }

    int unfinishedBytes() {
        return unfinishedBytes;
    }

    boolean hasPiece() {
        return !ready.isEmpty();
    }

    byte[] nextPiece() {
        return ready.remove();
    }

    /** Makes the line's full pieces ready, and gives the bytes after them. */
    private byte[] takeUnfinished() {
        ready.addAll(unfinished);
        unfinished.clear();
        unfinishedBytes = 0;
        return tail.toByteArray();
    }
}
