package jrun.agent.job;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** Cuts a stream of bytes at line ends, holding an unfinished line back. */
final class LineBuffer {
    static final int MAX_LINE = 4 << 20;

    private static final byte[] NOTHING = {};

    private ByteArrayOutputStream unfinished = new ByteArrayOutputStream(0);

    /** Gives the lines that these bytes complete, or all that is held once that is too long for a line. */
    byte[] add(byte[] bytes, int length) {
        int end = length;
        while (end > 0 && bytes[end - 1] != '\n') {
            end--;
        }
        byte[] lines = NOTHING;
        if (end > 0) {
            int held = unfinished.size();
            lines = Arrays.copyOf(take(), held + end);
            System.arraycopy(bytes, 0, lines, held, end);
        }
        unfinished.write(bytes, end, length - end);
        return end == 0 && unfinished.size() > MAX_LINE ? take() : lines;
    }

    boolean isEmpty() {
        return unfinished.size() == 0;
    }

    /** Gives up the unfinished line. */
    byte[] take() {
        byte[] bytes = unfinished.toByteArray();
        unfinished = new ByteArrayOutputStream(0);
        return bytes;
    }
}
