package jrun.launcher.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.SocketRegistry;
import jrun.launcher.console.OwnConsole;
import jrun.linux.ExitStatus;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Asks a resident pool to run this process's command, and then forwards output, input and signals. The pool reads the
 * arguments, environment and limits from /proc. Loading a class here slows every job, so few are used.
 */
public final class Client {
    /** No pool has taken the command. */
    public static final int DECLINED = -1;

    private static final long ANSWER_MILLIS = 3000;

    private final Path socket;
    private final ControlConnection pool;
    private final OwnConsole console;
    private final Semaphore reads = new Semaphore(0);
    private boolean reading;
    private boolean outputBroken;
    private volatile boolean askedToEnd;

    private record Offer(Path socket, ControlConnection pool) {}

    private Client(Offer accepted, OwnConsole console) {
        socket = accepted.socket;
        pool = accepted.pool;
        this.console = console;
    }

    /**
     * Gives the exit status, or {@link #DECLINED}. {@code parsed} is the encoded command, or empty to have it parsed.
     */
    public static int offer(int argumentCount, byte[] parsed, OwnConsole console) {
        Offer accepted = findPool(argumentCount, parsed);
        return accepted == null ? DECLINED : new Client(accepted, console).serve();
    }

    /** Whether a pool would serve this process. It is offered no arguments, and then not told to go. */
    static boolean findsPool() {
        Offer accepted = findPool(0, new byte[0]);
        if (accepted != null) {
            accepted.pool.close();
        }
        return accepted != null;
    }

    private static @Nullable Offer findPool(int argumentCount, byte[] parsed) {
        byte[] hello = ControlConnection.withBuild(ByteBuffer.allocate(8 + parsed.length)
                .putInt(Proc.pid())
                .putInt(argumentCount)
                .put(parsed)
                .array());
        for (Path socket : SocketRegistry.list(SocketRegistry.POOL)) {
            ControlConnection pool = SocketRegistry.connect(socket);
            if (pool != null) {
                if (accepts(pool, hello)) {
                    return new Offer(socket, pool);
                }
                pool.close();
            }
        }
        return null;
    }

    private static boolean accepts(ControlConnection pool, byte[] hello) {
        try {
            return pool.request(ControlConnection.COMMAND, hello, ANSWER_MILLIS);
        } catch (IOException deadOrStuck) {
            return false;
        }
    }

    private int serve() {
        try {
            // Sending takes this lock, so no signal gets ahead of GO.
            synchronized (pool) {
                console.onSignal(this::signalled);
                pool.send(ControlConnection.GO);
            }
            while (true) {
                byte type = pool.receive();
                switch (type) {
                    case ControlConnection.STDOUT, ControlConnection.STDERR -> write(type == ControlConnection.STDERR);
                    case ControlConnection.MESSAGE -> console.tell(pool.text());
                    case ControlConnection.TIME_LIMIT ->
                        BackupConnection.openAfter(pool.payload().getLong(), socket, console, ExitStatus.TIME_LIMIT);
                    case ControlConnection.READ -> read();
                    case ControlConnection.SYNC -> pool.send(ControlConnection.SYNCED);
                    case ControlConnection.SUSPEND -> console.suspend();
                    case ControlConnection.EXIT -> {
                        return pool.payload().get() & 0xFF;
                    }
                    default -> throw new IOException("a frame of type " + type);
                }
            }
        } catch (IOException lost) {
            console.say("lost the resident pool's coordinator while it ran this command"
                    + "\nIts agents end the job's ranks. Run the command again, or start a new pool with jrun up.");
            return ExitStatus.CANNOT_LAUNCH;
        }
    }

    private void signalled(int signal) {
        if (Signals.asksToEnd(signal) && !askedToEnd) {
            askedToEnd = true;
            BackupConnection.openAfter(0, socket, console, 128 + signal);
        }
        pool.offer(ControlConnection.SIGNAL, (byte) signal);
    }

    private void write(boolean stderr) {
        try {

            if (stderr || !outputBroken) {
                console.write(stderr, pool.payload());
            }
        } catch (IOException failure) {
            outputBroken |= !stderr;
            pool.offer(ControlConnection.WRITE_FAILED, OsText.encode(String.valueOf(failure.getMessage())));
        }
    }

    private void read() {
        if (!reading) {
            reading = true;
            Thread reader = new Thread(this::readOnRequest, "stdin");
            reader.setDaemon(true);
            reader.start();
        }
        reads.release();
    }

    private void readOnRequest() {
        try {
            while (true) {
                reads.acquireUninterruptibly();
                pool.offer(ControlConnection.STDIN, console.read());
            }
        } catch (IOException failure) {
            pool.offer(ControlConnection.READ_FAILED, OsText.encode(String.valueOf(failure.getMessage())));
        }
    }
}
