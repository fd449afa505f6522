package jrun.launcher.console;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.streams.Console;
import jrun.linux.OsText;
import jrun.linux.Proc;
import org.jspecify.annotations.Nullable;

/**
 * This process's streams and signals. It uses channels because streams fail on a descriptor that another program has
 * made non-blocking, where a channel only transfers no bytes.
 */
public final class OwnConsole implements Console {
    private static final long LAST_TRY_MILLIS = 1000;
    private static final long RETRY_NANOS = 2_000_000;
    private static final long BACKGROUND_NANOS = 200_000_000;

    private final FileChannel stdout = new FileOutputStream(FileDescriptor.out).getChannel();
    private final FileChannel stderr = new FileOutputStream(FileDescriptor.err).getChannel();
    private final OwnSignals signals;
    private volatile @Nullable FileChannel stdin;
    private ByteBuffer input = ByteBuffer.allocate(0);
    private boolean stdinIsTerminal;

    /** {@code leave} ends the process with a status, when a signal comes before anyone has taken the signals over. */
    public OwnConsole(IntConsumer leave) {
        signals = new OwnSignals(leave);
    }

    @Override
    public void write(boolean toStderr, byte[] bytes) throws IOException {
        write(toStderr, ByteBuffer.wrap(bytes));
    }

    public void write(boolean toStderr, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            if ((toStderr ? stderr : stdout).write(bytes) == 0) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    @Override
    public void tell(String text) {
        try {
            write(true, OsText.encode(text));
        } catch (IOException nowhereToSayIt) {
            // The exit status is all that is left.
        }
    }

    @Override
    public void tellPastStuckOutput(String text) {
        try {
            Thread.ofPlatform()
                    .daemon()
                    .name("last message")
                    .start(() -> tell(text))
                    .join(LAST_TRY_MILLIS);
        } catch (InterruptedException noTimeLeft) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void sync() {}

    @Override
    public byte[] read() throws IOException {
        if (stdin == null) {
            stdin = new FileInputStream(FileDescriptor.in).getChannel();
            input = ByteBuffer.allocate(256 << 10);
            stdinIsTerminal = CallerProcess.isTerminal("self", 0);
        }
        while (true) {
            try {
                int count = stdin.read(input.clear());
                if (count != 0) {
                    return Arrays.copyOf(input.array(), Math.max(count, 0));
                }
                LockSupport.parkNanos(RETRY_NANOS);
            } catch (IOException failure) {
                // With SIGTTIN blocked, reading the terminal from the background fails and does not stop the process.
                if (stdinIsTerminal && isInBackground()) {
                    LockSupport.parkNanos(BACKGROUND_NANOS);
                } else if (stdinIsTerminal || "Bad file descriptor".equals(failure.getMessage())) {
                    // A terminal that has hung up, or the write-only stdin that nohup leaves.
                    return new byte[0];
                } else {
                    throw failure;
                }
            }
        }
    }

    @Override
    public void onSignal(IntConsumer handler) {
        signals.install(handler);
    }

    @Override
    public void suspend() {
        signals.stopThisProcess();
    }

    /** Ends the process. A JVM waits 300 ms at exit for a thread that is in a system call, so those are woken first. */
    public void exit(int status) {
        signals.close();
        FileChannel reading = stdin;
        try {
            if (reading != null) {
                reading.close();
            }
        } catch (IOException onlySlower) {
            // The exit does not depend on it.
        }
        // System.exit would set up logging first.
        Runtime.getRuntime().halt(status);
    }

    private static boolean isInBackground() {
        List<String> stat = Proc.stat("self");
        String group = stat.get(2);
        String foreground = stat.get(5);
        return !foreground.equals("-1") && !foreground.equals(group);
    }
}
