package jrun.coordinator.streams;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jrun.linux.OsText;

/** The caller's streams and signals: this process's own, or a client's at the other end of a socket. Calls block. */
public interface Console {
    void write(boolean toStderr, byte[] bytes) throws IOException;

    /** Writes jrun's own text to stderr. If that fails, the exit status is all that is left. */
    void tell(String text);

    /** Gives up on writes that are stuck, and makes one short try to get this text to stderr all the same. */
    void tellPastStuckOutput(String text);

    /** Sets who hears of a write that fails after {@link #write} has returned. */
    default void onWriteFailure(Consumer<IOException> handler) {}

    /** Says when the job's time is up, for a caller that has to see to that itself if this process hangs. */
    default void setTimeLimit(Duration limit) {}

    /** Returns when everything written has reached the caller's streams, and throws if it has not. */
    void sync() throws IOException;

    /** The next bytes of stdin; none at its end. */
    byte[] read() throws IOException;

    /** Takes over the signals that would end or stop jrun, and SIGCONT. SIGKILL says that the caller has died. */
    void onSignal(IntConsumer handler);

    /** Stops the caller's process, as Ctrl-Z would have. */
    void suspend();

    default void print(String text) throws IOException {
        write(false, OsText.encode(text));
    }

    /** Writes one of jrun's own messages to stderr. */
    default void say(String message) {
        tell(formatted(message));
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
