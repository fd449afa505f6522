package jrun.coordinator.resident;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.streams.Console;
import jrun.linux.OsText;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The console of a command that runs in a resident pool. Output, input and signals pass over the control connection, to
 * and from the client process that the user started.
 */
final class RemoteConsole implements Console {
    private static final byte[] NOTHING = {};

    private static final long BEAT_MILLIS = 500;
    private static final long BACKUP_MILLIS = 1000;
    private static final long LEAVING_MILLIS = 5000;

    private final ControlConnection client;
    private final CompletableFuture<ControlConnection> backup = new CompletableFuture<>();
    private final CountDownLatch exited = new CountDownLatch(1);
    private volatile Consumer<IOException> onWriteFailure = _ -> {};
    private volatile boolean stuck;
    private volatile String untold = "";
    private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
    private final BlockingQueue<byte[]> synced = new LinkedBlockingQueue<>();
    private @Nullable IntConsumer handler;
    private volatile @Nullable String writeFailure;
    private volatile @Nullable String readFailure;
    private volatile boolean unsynced;
    private final CompletableFuture<Boolean> gone = new CompletableFuture<>();

    RemoteConsole(ControlConnection client) {
        this.client = client;
        Loop.background("client", this::listen);
    }

    @Override
    public void write(boolean toStderr, byte[] bytes) throws IOException {
        if (!toStderr) {
            requireWritable();
        }
        unsynced = true;
        client.send(toStderr ? ControlConnection.STDERR : ControlConnection.STDOUT, bytes);
    }

    @Override
    public void tell(String text) {
        client.offer(ControlConnection.MESSAGE, OsText.encode(text));
    }

    @Override
    public void tellPastStuckOutput(String text) {
        stuck = true;
        if (!offerOnBackup(ControlConnection.MESSAGE, OsText.encode(text))) {
            untold = text;
        }
    }

    @Override
    public void onWriteFailure(Consumer<IOException> newHandler) {
        onWriteFailure = newHandler;
    }

    @Override
    public void setTimeLimit(Duration limit) {
        client.offer(
                ControlConnection.TIME_LIMIT,
                ByteBuffer.allocate(8).putLong(limit.toMillis()).array());
    }

    /** Shows the client that this process is alive, until its command is over. */
    void serveBackup(ControlConnection connection) throws IOException {
        backup.complete(connection);
        try {
            do {
                connection.send(ControlConnection.ALIVE);
            } while (!exited.await(BEAT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException unexpected) {
            throw new IOException(unexpected);
        }
    }

    @Override
    public void sync() throws IOException {
        if (unsynced) {
            unsynced = false;
            request(ControlConnection.SYNC, synced);
        }
        requireWritable();
    }

    @Override
    public byte[] read() throws IOException {
        byte[] bytes = request(ControlConnection.READ, input);
        if (readFailure != null) {
            throw new IOException(readFailure);
        }
        return bytes;
    }

    @Override
    public synchronized void onSignal(IntConsumer newHandler) {
        handler = newHandler;
        if (gone.isDone()) {
            newHandler.accept(Signals.KILL);
        }
    }

    @Override
    public void suspend() {
        client.offer(ControlConnection.SUSPEND);
    }

    void exit(int status) {
        if (!stuck) {
            client.offer(ControlConnection.EXIT, (byte) status);
            client.close();
        } else if (!offerOnBackup(ControlConnection.EXIT, (byte) status)) {
            Loop.background("late exit", () -> {
                tell(untold);
                client.offer(ControlConnection.EXIT, (byte) status);
            });
        }
        exited.countDown();
        if (stuck) {
            // Returning closes the connection, which a client that is still there would take for the pool's death.
            gone.copy()
                    .completeOnTimeout(true, LEAVING_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private boolean offerOnBackup(byte type, byte... bytes) {
        try {
            backup.get(BACKUP_MILLIS, TimeUnit.MILLISECONDS).offer(type, bytes);
            return true;
        } catch (InterruptedException | ExecutionException | TimeoutException none) {
            return false;
        }
    }

    private void requireWritable() throws IOException {
        if (writeFailure != null) {
            throw new IOException(writeFailure);
        }
    }

    private byte[] request(byte type, BlockingQueue<byte[]> answers) throws IOException {
        client.send(type);
        try {
            return answers.take();
        } catch (InterruptedException unexpected) {
            throw new IOException(unexpected);
        }
    }

    private void listen() {
        try {
            while (true) {
                switch (client.receive()) {
                    case ControlConnection.STDIN -> input.add(client.bytes());
                    case ControlConnection.SYNCED -> synced.add(NOTHING);
                    case ControlConnection.WRITE_FAILED -> {
                        writeFailure = client.text();
                        onWriteFailure.accept(new IOException(writeFailure));
                    }
                    case ControlConnection.READ_FAILED -> {
                        readFailure = client.text();
                        input.add(NOTHING);
                    }
                    case ControlConnection.SIGNAL -> signalled(client.payload().get());
                    default -> throw new IOException("not a client's frame");
                }
            }
        } catch (IOException closed) {
            client.close();
            gone.complete(true);
            // A dead caller's stdin has not ended: ranks must not take half of their input for all of it.
            readFailure = "the caller is gone";
            signalled(Signals.KILL);
            input.add(NOTHING);
            synced.add(NOTHING);
        }
    }

    private synchronized void signalled(int signal) {
        if (handler != null) {
            handler.accept(signal);
        } else if (signal == Signals.TSTP) {
            suspend();
        } else if (signal != Signals.CONT && signal != Signals.URG) {
            exit(128 + signal);
        }
    }
}
