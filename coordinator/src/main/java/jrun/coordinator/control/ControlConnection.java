package jrun.coordinator.control;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.protocol.wire.Framer;
import jrun.protocol.wire.ProtocolException;

/** A connection to a coordinator's socket: frames of a type, a length and bytes. Any thread may send. */
public final class ControlConnection implements Closeable {
    /**
     * A client's first frame is one of these. The two ends may be of different builds, so these numbers never change,
     * and the payloads of COMMAND and QUERY start as {@link #withBuild} writes them.
     */
    public static final byte COMMAND = 1;

    public static final byte DOWN = 2;
    public static final byte QUERY = 3;

    /** The coordinator's first. */
    public static final byte DECLINE = 4;

    public static final byte ACCEPT = 5;

    /** From the client. Nothing runs before GO, so a client that has given up waiting can safely launch cold. */
    public static final byte GO = 6;

    public static final byte STDIN = 7;
    public static final byte SIGNAL = 8;
    public static final byte SYNCED = 9;
    public static final byte WRITE_FAILED = 10;
    public static final byte READ_FAILED = 11;

    /** From the coordinator. */
    public static final byte STDOUT = 12;

    public static final byte STDERR = 13;
    public static final byte READ = 14;
    public static final byte SYNC = 15;
    public static final byte SUSPEND = 16;
    public static final byte EXIT = 17;

    public static final byte MESSAGE = 18;
    public static final byte TIME_LIMIT = 19;

    /** The first frame of a backup connection, and the coordinator's sign of life on it. */
    public static final byte BACKUP = 20;

    public static final byte ALIVE = 21;

    private static final int HEADER = 5;

    private final SocketChannel channel;
    private final ByteBuffer header = ByteBuffer.allocateDirect(HEADER);
    private final Framer framer = new Framer(header);
    private ByteBuffer payload = ByteBuffer.allocate(0);

    ControlConnection(SocketChannel channel) {
        this.channel = channel;
    }

    public static ControlConnection connect(Path socket) throws IOException {
        return new ControlConnection(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    }

    /** Puts this build's id and a NUL before a message. */
    public static byte[] withBuild(byte... message) {
        byte[] build = OsText.encode(Installation.build());
        return ByteBuffer.allocate(build.length + 1 + message.length)
                .put(build)
                .put((byte) 0)
                .put(message)
                .array();
    }

    /** Reads the sender's build, and leaves the buffer at the message. */
    public static String takeBuild(ByteBuffer bytes) {
        var build = new ByteArrayOutputStream();
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (next == 0) {
                break;
            }
            build.write(next);
        }
        return OsText.decode(build.toByteArray());
    }

    public synchronized void send(byte type, byte... bytes) throws IOException {
        ByteBuffer[] frame = {
            ByteBuffer.allocate(HEADER).put(type).putInt(bytes.length).flip(), ByteBuffer.wrap(bytes)
        };
        while (frame[0].hasRemaining() || frame[1].hasRemaining()) {
            channel.write(frame);
        }
    }

    /** Sends where it does not matter if the other end is gone, because the receiving thread will notice that. */
    public void offer(byte type, byte... bytes) {
        try {
            send(type, bytes);
        } catch (IOException gone) {
            // See above.
        }
    }

    /** Sends the first frame, and says whether it is accepted. The connection is closed if no answer comes in time. */
    public boolean request(byte type, byte[] bytes, long timeoutMillis) throws IOException {
        Thread deadline = closeAfter(timeoutMillis);
        try {
            send(type, bytes);
            return receive() == ACCEPT;
        } finally {
            deadline.interrupt();
        }
    }

    /** Waits for a frame and gives its type. Its payload lasts until the next call. */
    public byte receive() throws IOException {
        ByteBuffer body = null;
        try {
            while (body == null) {
                if (channel.read(framer.room()) < 0) {
                    throw new EOFException("the connection has closed");
                }
                body = framer.advance();
            }
        } catch (ProtocolException tooLong) {
            throw new IOException(tooLong);
        }
        payload = body;
        return header.get(0);
    }

    public ByteBuffer payload() {
        return payload;
    }

    /** The rest of the payload. */
    public byte[] bytes() {
        byte[] bytes = new byte[payload.remaining()];
        payload.get(bytes);
        return bytes;
    }

    public String text() {
        return OsText.decode(bytes());
    }

    /** Closes the connection unless the result is interrupted in time. */
    public Thread closeAfter(long millis) {
        Thread timer = new Thread("deadline") {
            @Override
            public void run() {
                try {
                    Thread.sleep(millis);
                    close();
                } catch (InterruptedException inTime) {
                    // The answer has come.
                }
            }
        };
        timer.setDaemon(true);
        timer.start();
        return timer;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException alreadyBroken) {
            // There is nothing left to release.
        }
    }
}
