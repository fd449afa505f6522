package jrun.launcher.resident;

import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.IntConsumer;
import jrun.launcher.caller.Console;
import jrun.launcher.pool.Loop;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/** A client's streams and signals, at the coordinator's end of its connection. */
final class RemoteConsole implements Console {
    private static final byte[] NOTHING = {};

    private final Frames client;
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
    public void out(byte[] bytes) throws IOException {
        requireWritable();
        unsynced = true;
        client.send(Frames.STDOUT, bytes);
    }

    @Override
    public void err(byte[] bytes) throws IOException {
        unsynced = true;
        client.send(Frames.STDERR, bytes);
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
        client.offer(Frames.EXIT, (byte) status);
        client.close();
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
                    case Frames.WRITE_FAILED -> writeFailure = client.text();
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
        } else if (signal != Signals.CONT) {
            exit(128 + signal);
        }
    }
}
