package jrun.protocol.wire;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream of bytes into frames. A frame is a header that ends in a 32-bit length, and then a body of that length.
 * A body that has been handed out is valid until the next frame begins.
 */
public final class Framer {
    public static final int MAX_BODY = 1 << 30;

    /** A heap buffer above this size is not kept for the next frame. */
    static final int LARGEST_KEPT = 1 << 20;

    private static final int LARGEST_SMALL = 4096;
    private static final int LEAST_DIRECT = 512 << 10;

    private final ByteBuffer header;
    private ByteBuffer body = ByteBuffer.allocate(0);
    private boolean inBody;
    private int limit = MAX_BODY;

    /** If the header is a direct buffer, so are large bodies: they then go from channel to channel without a copy. */
    public Framer(ByteBuffer header) {
        this.header = header;
    }

    /** Refuses later bodies that are longer. */
    void limit(int bytes) {
        limit = bytes;
    }

    /** Where the stream's next bytes belong. Call {@link #advance} after putting some there. */
    public ByteBuffer room() {
        return inBody ? body : header;
    }

    /** Gives the body if the frame is now complete, and otherwise null. */
    public @Nullable ByteBuffer advance() {
        if (!inBody && !header.hasRemaining()) {
            beginBody(header.getInt(header.limit() - Integer.BYTES));
        }
        if (!inBody || body.hasRemaining()) {
            return null;
        }
        ByteBuffer complete = body.flip();
        if (!body.isDirect() && body.capacity() > LARGEST_KEPT) {
            body = ByteBuffer.allocate(0);
        }
        inBody = false;
        header.clear();
        return complete;
    }

    /** Takes bytes cut anywhere, and passes on the bodies that they complete. */
    public void feed(ByteBuffer bytes, Consumer<ByteBuffer> onBody) {
        while (bytes.hasRemaining()) {
            move(bytes, room());
            ByteBuffer complete = advance();
            if (complete != null) {
                onBody.accept(complete);
            }
        }
    }

    /** Moves as many bytes as fit. */
    static void move(ByteBuffer from, ByteBuffer to) {
        int count = Math.min(from.remaining(), to.remaining());
        to.put(from.slice(from.position(), count));
        from.position(from.position() + count);
    }

    private void beginBody(int length) {
        if (length < 0 || length > limit) {
            throw new ProtocolException("a frame of " + length + " bytes, where the limit is " + limit);
        }
        if (length > body.capacity()) {
            body = header.isDirect() && length > LARGEST_SMALL
                    ? ByteBuffer.allocateDirect(Math.max(length, LEAST_DIRECT))
                    : ByteBuffer.allocate(length + length / 8);
        }
        body.clear().limit(length);
        inBody = true;
    }
}
