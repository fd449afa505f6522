package jrun.launcher.resident;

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
import jrun.launcher.caller.Console;
import jrun.launcher.pool.Loop;
import jrun.linux.OsText;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/** A client's streams and signals, at the coordinator's end of its connection. */
final class RemoteConsole implements Console {
    private static final byte[] NOTHING = {};

    private static final long BEAT_MILLIS = 500;
    private static final long LIFELINE_MILLIS = 1000;

    private final Frames client;
    private final CompletableFuture<Frames> lifeline = new CompletableFuture<>();
    private final CountDownLatch exited = new CountDownLatch(1);
    private volatile Consumer<IOException> onWriteFailure = _ -> {};
    private volatile boolean stuck;
    private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
    private final BlockingQueue<byte[]> synced = new LinkedBlockingQueue<>();
    private @Nullable IntConsumer handler;
    private volatile @Nullable String writeFailure;
    private volatile @Nullable String readFailure;
    private volatile boolean unsynced;
    private volatile boolean gone;

    RemoteConsole(Frames client) {
        this.client = client;
        Loop.background("client", this::listen);
    }

    @Override
    public void write(boolean toStderr, byte[] bytes) throws IOException {
        if (!toStderr) {
            requireWritable();
        }
        unsynced = true;
        client.send(toStderr ? Frames.STDERR : Frames.STDOUT, bytes);
    }

    @Override
    public void tell(String text) {
        client.offer(Frames.MESSAGE, OsText.encode(text));
    }

    @Override
    public void tellPastStuckOutput(String text) {
        stuck = true;
        offerOnLifeline(Frames.MESSAGE, OsText.encode(text));
    }

    @Override
    public void onWriteFailure(Consumer<IOException> newHandler) {
        onWriteFailure = newHandler;
    }

    @Override
    public void setTimeLimit(Duration limit) {
        client.offer(
                Frames.TIME_LIMIT,
                ByteBuffer.allocate(8).putLong(limit.toMillis()).array());
    }

    /** Shows the client that this process is alive, until its command is over. */
    void serveLifeline(Frames connection) throws IOException {
        lifeline.complete(connection);
        try {
            do {
                connection.send(Frames.ALIVE);
            } while (!exited.await(BEAT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException unexpected) {
            throw new IOException(unexpected);
        }
    }

    @Override
    public void sync() throws IOException {
        if (unsynced) {
            unsynced = false;
            request(Frames.SYNC, synced);
        }
        requireWritable();
    }

    @Override
    public byte[] read() throws IOException {
        byte[] bytes = request(Frames.READ, input);
        if (readFailure != null) {
            throw new IOException(readFailure);
        }
        return bytes;
    }

    @Override
    public synchronized void onSignal(IntConsumer newHandler) {
        handler = newHandler;
        if (gone) {
            newHandler.accept(Signals.KILL);
        }
    }

    @Override
    public void suspend() {
        client.offer(Frames.SUSPEND);
    }

    void exit(int status) {
        if (stuck) {
            offerOnLifeline(Frames.EXIT, (byte) status);
        } else {
            client.offer(Frames.EXIT, (byte) status);
        }
        client.close();
        exited.countDown();
    }

    private void offerOnLifeline(byte type, byte... bytes) {
        try {
            lifeline.get(LIFELINE_MILLIS, TimeUnit.MILLISECONDS).offer(type, bytes);
        } catch (InterruptedException | ExecutionException | TimeoutException none) {
            // The client finds its connection closed when its reader lets it go on.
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
                    case Frames.STDIN -> input.add(client.bytes());
                    case Frames.SYNCED -> synced.add(NOTHING);
                    case Frames.WRITE_FAILED -> {
                        writeFailure = client.text();
                        onWriteFailure.accept(new IOException(writeFailure));
                    }
                    case Frames.READ_FAILED -> {
                        readFailure = client.text();
                        input.add(NOTHING);
                    }
                    case Frames.SIGNAL -> signalled(client.payload().get());
                    default -> throw new IOException("not a client's frame");
                }
            }
        } catch (IOException closed) {
            client.close();
            gone = true;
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
