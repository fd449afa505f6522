package jrun.linux;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Zeroed C memory. It is read and written as a ByteBuffer, whose accessors need no linking at start-up. */
public final class NativeBuffer implements AutoCloseable {
    private final Arena arena = Arena.ofConfined();
    private final long address;
    private final ByteBuffer bytes;

    public NativeBuffer(int size) {
        MemorySegment segment = arena.allocate(size, Long.BYTES);
        address = segment.address();
        bytes = segment.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    public static NativeBuffer string(String text) {
        byte[] encoded = OsText.encode(text);
        var buffer = new NativeBuffer(encoded.length + 1);
        buffer.bytes.put(0, encoded);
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
            buffer.bytes.putLong(buffer.address + offset).put(offset, text);
            offset += text.length + 1;
        }
        return buffer;
    }

    public long address() {
        return address;
    }

    public ByteBuffer bytes() {
        return bytes;
    }

    @Override
    public void close() {
        arena.close();
    }
}
