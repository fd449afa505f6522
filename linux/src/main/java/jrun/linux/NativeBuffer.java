package jrun.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Zeroed C memory. It is read and written as a ByteBuffer, whose accessors need no linking at start-up. */
public final class NativeBuffer implements AutoCloseable {
    /**
     * Most system calls need a few bytes, and an arena would cost more than the call. So threads reuse small blocks.
     */
    private static final int SMALL = 1024;

    private static final byte[] ZEROS = new byte[SMALL];
    private static final ThreadLocal<ArrayDeque<Block>> SPARE = ThreadLocal.withInitial(ArrayDeque::new);

    private record Block(ByteBuffer bytes, long address) {
        Block(ByteBuffer direct) {
            this(
                    direct.order(ByteOrder.nativeOrder()),
                    MemorySegment.ofBuffer(direct).address());
        }
    }

    private final @Nullable Arena arena;
    private final Block block;
    private boolean closed;

    public NativeBuffer(int size) {
        if (size <= SMALL) {
            arena = null;
            Block spare = SPARE.get().pollLast();
            block = spare == null ? new Block(ByteBuffer.allocateDirect(SMALL)) : spare;
            block.bytes.clear().limit(size).put(0, ZEROS, 0, size);
        } else {
            arena = Arena.ofConfined();
            block = new Block(arena.allocate(size, Long.BYTES).asByteBuffer());
        }
    }

    public static NativeBuffer string(String text) {
        byte[] encoded = OsText.encode(text);
        var buffer = new NativeBuffer(encoded.length + 1);
        buffer.bytes().put(0, encoded);
        return buffer;
    }

    /** A null-terminated {@code char *[]}, followed by the strings that it points to. */
    public static NativeBuffer strings(List<String> texts) {
        var encoded = new ArrayList<byte[]>();
        int offset = (texts.size() + 1) * Long.BYTES;
        int size = offset;
        for (String text : texts) {
            encoded.add(OsText.encode(text));
            size += encoded.getLast().length + 1;
        }
        var buffer = new NativeBuffer(size);
        for (byte[] text : encoded) {
            buffer.bytes().putLong(buffer.address() + offset).put(offset, text);
            offset += text.length + 1;
        }
        return buffer;
    }

    public long address() {
        return block.address;
    }

    public ByteBuffer bytes() {
        return block.bytes;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (arena == null) {
                SPARE.get().addLast(block);
            } else {
                arena.close();
            }
        }
    }
}
