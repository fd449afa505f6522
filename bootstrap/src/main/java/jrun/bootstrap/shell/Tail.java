package jrun.bootstrap.shell;

import java.util.Arrays;
import jrun.linux.OsText;

/** Keeps the last bytes of a stream, to quote them in an error message. */
public final class Tail {
    private static final int SIZE = 2000;

    private byte[] bytes = {};
    private boolean cut;

    public synchronized void add(byte[] more, int length) {
        int fresh = Math.min(length, SIZE);
        int kept = Math.min(bytes.length, SIZE - fresh);
        cut |= fresh < length || kept < bytes.length;
        bytes = Arrays.copyOfRange(bytes, bytes.length - kept, bytes.length + fresh);
        System.arraycopy(more, length - fresh, bytes, kept, fresh);
    }

    /** From the start of a line, if more than one is left. */
    public synchronized String text() {
        String text = OsText.decode(bytes).stripTrailing();
        return cut ? text.substring(text.indexOf('\n') + 1) : text;
    }
}
