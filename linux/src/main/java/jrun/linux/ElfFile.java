package jrun.linux;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads which shared libraries a program names, without running it or its loader. */
public final class ElfFile {
    private static final int MAGIC = 0x464C457F;
    private static final int HEADER_SIZE = 64;
    private static final int SEGMENT_SIZE = 56;
    private static final int PT_LOAD = 1;
    private static final int PT_DYNAMIC = 2;
    private static final int DT_NEEDED = 1;
    private static final int DT_STRTAB = 5;
    private static final int LONGEST_TABLE = 1 << 16;
    private static final int LONGEST_NAME = 128;

    private ElfFile() {}

    /** Null unless it is a 64-bit little-endian ELF file that can be read. */
    public static @Nullable List<String> neededLibraries(String path) {
        try (var file = new RandomAccessFile(path, "r")) {
            ByteBuffer header = read(file, 0, HEADER_SIZE);
            if (header.getInt(0) != MAGIC || header.getShort(4) != 0x0102) {
                return null;
            }
            ByteBuffer segments = read(file, header.getLong(32), (long) header.getChar(56) * SEGMENT_SIZE);
            for (int at = 0; at < segments.limit(); at += SEGMENT_SIZE) {
                if (segments.getInt(at) == PT_DYNAMIC) {
                    return names(file, segments, read(file, segments.getLong(at + 8), segments.getLong(at + 32)));
                }
            }
            return List.of();
        } catch (IOException | IndexOutOfBoundsException malformed) {
            return null;
        }
    }

    private static List<String> names(RandomAccessFile file, ByteBuffer segments, ByteBuffer dynamic)
            throws IOException {
        long strings = 0;
        var offsets = new ArrayList<Long>();
        for (int at = 0; at < dynamic.limit() && dynamic.getLong(at) != 0; at += 16) {
            if (dynamic.getLong(at) == DT_NEEDED) {
                offsets.add(dynamic.getLong(at + 8));
            } else if (dynamic.getLong(at) == DT_STRTAB) {
                strings = offsetOf(dynamic.getLong(at + 8), segments);
            }
        }
        var names = new ArrayList<String>();
        for (long offset : offsets) {
            byte[] bytes = new byte[LONGEST_NAME + 1];
            read(file, strings + offset, LONGEST_NAME).get(bytes, 0, LONGEST_NAME);
            names.add(OsText.splitAtNul(bytes).getFirst());
        }
        return names;
    }

    private static long offsetOf(long address, ByteBuffer segments) throws IOException {
        for (int at = 0; at < segments.limit(); at += SEGMENT_SIZE) {
            long inside = address - segments.getLong(at + 16);
            if (segments.getInt(at) == PT_LOAD && inside >= 0 && inside < segments.getLong(at + 32)) {
                return segments.getLong(at + 8) + inside;
            }
        }
        throw new IOException("an address outside the file");
    }

    /** What lies past the end of the file reads as zeros. */
    private static ByteBuffer read(RandomAccessFile file, long offset, long size) throws IOException {
        byte[] bytes = new byte[Math.clamp(size, 0, LONGEST_TABLE)];
        file.seek(offset);
        file.read(bytes);
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
