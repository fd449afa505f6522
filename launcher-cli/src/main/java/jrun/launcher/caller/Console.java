package jrun.launcher.caller;

import java.io.IOException;
import java.util.function.IntConsumer;
import jrun.linux.OsText;

/** The caller's streams and signals: this process's own, or a client's at the other end of a socket. Calls block. */
public interface Console {
    void out(byte[] bytes) throws IOException;

    void err(byte[] bytes) throws IOException;

    /** Returns when everything written has reached the caller's streams, and throws if it has not. */
    void sync() throws IOException;

    /** The next bytes of stdin; none at its end. */
    byte[] read() throws IOException;

    /** Takes over the signals that would end or stop jrun, and SIGCONT. SIGKILL says that the caller has died. */
    void onSignal(IntConsumer handler);

    /** Stops the caller's process, as Ctrl-Z would have. */
    void suspend();

    default void print(String text) throws IOException {
        out(OsText.encode(text));
    }

    /** Writes one of jrun's own messages to stderr. */
    default void say(String message) {
        try {
            err(OsText.encode(formatted(message)));
        } catch (IOException nowhereToSayIt) {
            // The exit status is all that is left.
        }
    }

    /** Whether a write has failed because its reader has gone. The launch script fixes the locale of this message. */
    static boolean isBrokenPipe(IOException failure) {
        return "Broken pipe".equals(failure.getMessage());
    }

    /** A message's first line bears jrun's name, and the others are indented under it. */
    static String formatted(String message) {
        return "jrun: " + message.strip().replace("\n", "\n  ") + "\n";
    }
}
