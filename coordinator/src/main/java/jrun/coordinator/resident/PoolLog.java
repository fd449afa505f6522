package jrun.coordinator.resident;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import jrun.coordinator.control.SocketRegistry;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.linux.PrivateDirectory;
import jrun.linux.Proc;
import org.jspecify.annotations.Nullable;

/**
 * pool-PID.log, beside a resident pool's socket. A pool has no terminal, so this is where the stack trace of a bug
 * goes. In any other process it does nothing.
 */
public final class PoolLog {
    private static final int MOST_CHARACTERS = 64 << 10;
    private static final StringBuilder TEXT = new StringBuilder();

    private static @Nullable Path file;

    private PoolLog() {}

    public static Path of(int pid) {
        return PrivateDirectory.forSockets().path().resolve(SocketRegistry.POOL + pid + ".log");
    }

    static synchronized void open() {
        file = of(Proc.pid());
        append("started, build " + Installation.build() + "\n");
    }

    public static synchronized void record(Throwable bug) {
        var trace = new StringWriter();
        bug.printStackTrace(new PrintWriter(trace));

        append(trace.toString());
    }

    /** For a pool that has ended. A log with more than its first line is kept for the user. */
    static void removeIfUneventful(int pid) {
        if (Proc.text(of(pid).toString()).indexOf('\n') < 0) {
            of(pid).toFile().delete();
        }
    }

    /** The oldest text makes room for the newest. */
    private static void append(String entry) {
        TEXT.append(Instant.now()).append(' ').append(entry);
        TEXT.delete(0, Math.max(0, TEXT.length() - MOST_CHARACTERS));
        try {
            if (file != null) {
                Files.write(file, OsText.encode(TEXT.toString()));
            }
        } catch (IOException nowhereToSayIt) {
            // Jobs do not depend on the log.
        }
    }
}
