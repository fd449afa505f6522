package jrun.pmi.pmix;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import jrun.linux.Libc;
import jrun.linux.OsText;

/** Reads C memory by address. An instance allocates it, and frees all of that when closed. */
final class CMemory implements AutoCloseable {
    private static final MemorySegment CALLOC = Libpmix.libc("calloc");
    private static final MemorySegment FREE = Libpmix.libc("free");
    // Looked up early, because a lookup frees the text that dlerror has just returned.
    private static final MemorySegment STRLEN = Libpmix.libc("strlen");

    private final List<Long> blocks = new ArrayList<>();

    static ByteBuffer at(long address, long size) {
        return MemorySegment.ofAddress(address).reinterpret(size).asByteBuffer().order(ByteOrder.nativeOrder());
    }

    static long longAt(long address) {
        return at(address, Long.BYTES).getLong();
    }

    static int intAt(long address) {
        return at(address, Integer.BYTES).getInt();
    }

    static byte[] bytesAt(long address, long size) {
        byte[] bytes = new byte[Math.toIntExact(size)];
        at(address, size).get(bytes);
        return bytes;
    }

    static long lengthAt(long string) {
        return Libc.invoke(STRLEN, string);
    }

    /** A null pointer reads as empty. */
    static String stringAt(long address) {
        return address == 0 ? "" : OsText.decode(bytesAt(address, lengthAt(address)));
    }

    /** Reads a {@code char *[]} that ends in a null pointer. */
    static List<String> stringsAt(long address) {
        var strings = new ArrayList<String>();
        for (long next = address; next != 0 && longAt(next) != 0; next += Long.BYTES) {
            strings.add(stringAt(longAt(next)));
        }
        return strings;
    }

    /** Writes into a zeroed {@code char[]} field, cutting the text to fit. */
    static void putString(long address, int capacity, String text) {
        byte[] bytes = OsText.encode(text);
        at(address, capacity).put(bytes, 0, Math.min(bytes.length, capacity - 1));
    }

    /** Zeroed memory. */
    long allocate(long size) {
        long address = Libc.invoke(CALLOC, 1, Math.max(size, 1));
        if (address == 0) {
            throw new OutOfMemoryError("no memory for " + size + " bytes of PMIx data");
        }
        blocks.add(address);
        return address;
    }

    /** A copy, followed by a zero byte. */
    long copy(byte[] bytes) {
        long address = allocate(bytes.length + 1L);
        at(address, bytes.length).put(bytes);
        return address;
    }

    long string(String text) {
        return copy(OsText.encode(text));
    }

    @Override
    public void close() {
        blocks.forEach(address -> Libc.invoke(FREE, address));
        blocks.clear();
    }
}
