package jrun.launcher.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.SocketRegistry;
import jrun.coordinator.streams.Console;
import jrun.launcher.console.OwnConsole;
import jrun.linux.Proc;
import jrun.linux.Signals;

/**
 * A client's second connection to its pool, opened when the client is signalled to end or its time limit passes. It
 * lets the client exit even if the first connection is blocked by output that nobody reads, or the coordinator is
 * stopped.
 */
public final class BackupConnection {
    private static final long SILENCE_MILLIS = 2000;

    /** This process may itself have been stopped while it waited. */
    private static final int TRIES = 2;

    private final Path socket;
    private final OwnConsole console;
    private final int status;

    private BackupConnection(Path socket, OwnConsole console, int status) {
        this.socket = socket;
        this.console = console;
        this.status = status;
    }

    /** {@code status} is what the client exits with if the coordinator gives it none. */
    static void openAfter(long millis, Path socket, OwnConsole console, int status) {
        Thread.ofPlatform().daemon().name("backup connection").start(() -> {
            try {
                Thread.sleep(millis);
                new BackupConnection(socket, console, status).hold();
            } catch (InterruptedException unexpected) {
                Thread.currentThread().interrupt();
            }
        });
    }

    private void hold() throws InterruptedException {
        for (int tries = 0; tries < TRIES; tries++) {
            try (ControlConnection pool = ControlConnection.connect(socket)) {
                pool.send(
                        ControlConnection.BACKUP,
                        ByteBuffer.allocate(4).putInt(Proc.pid()).array());
                while (true) {
                    obeyNextFrame(pool);
                    tries = 0;
                }
            } catch (ClosedChannelException silent) {
                // Its deadline has closed it.
            } catch (IOException commandIsOver) {
                Thread.sleep(SILENCE_MILLIS);
                leave("the rest of the output could not be written, and is lost: nothing was reading it");
            }
        }
        String pid = SocketRegistry.pidOf(socket);
        leave((status > 128
                        ? "asked to end by " + Signals.name(status - 128)
                        : "the job has reached its time limit (--timeout)")
                + ", but the resident pool's coordinator (pid " + pid
                + ") does not answer, so the ranks could not be ended"
                + "\nIf it is stopped, kill -CONT " + pid
                + " lets it end them. If you kill it, the agents end all its jobs.");
    }

    private void obeyNextFrame(ControlConnection pool) throws IOException {
        Thread deadline = pool.closeAfter(SILENCE_MILLIS);
        byte type = pool.receive();
        deadline.interrupt();
        if (type == ControlConnection.MESSAGE) {
            console.tellPastStuckOutput(pool.text());
        } else if (type == ControlConnection.EXIT) {
            console.exit(pool.payload().get() & 0xFF);
        }
    }

    private void leave(String why) {
        console.tellPastStuckOutput(Console.formatted(why));
        console.exit(status);
    }
}
