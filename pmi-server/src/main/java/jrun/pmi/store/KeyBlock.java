package jrun.pmi.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one barrier, in the form in which they travel. A block carries its own hash table, so the hub indexes it
 * once and no node has to parse or copy it.
 *
 * <p>The bytes are the number of slots, the slots (each 0 or an entry's offset), and the entries: the key's length,
 * the value's length, the key and the value. A block with no keys has no bytes.
 */
public final class KeyBlock {
    private static final int ENTRY_HEADER = 2 * Short.BYTES;

    private KeyBlock() {}

    public static byte[] of(Map<String, String> values) {
        if (values.isEmpty()) {
            return new byte[0];
        }
        int slots = values.size() * 3 / 2 + 1;
        int size = slotOffset(slots);
        for (Map.Entry<String, String> entry : values.entrySet()) {
            size += ENTRY_HEADER + entry.getKey().length() + entry.getValue().length();
        }
        byte[] bytes = new byte[size];
        ByteBuffer block = ByteBuffer.wrap(bytes).putInt(slots).position(slotOffset(slots));
        for (Map.Entry<String, String> entry : values.entrySet()) {
            byte[] key = entry.getKey().getBytes(ISO_8859_1);
            byte[] value = entry.getValue().getBytes(ISO_8859_1);
            block.putInt(findSlot(bytes, key), block.position());
            block.putChar((char) key.length)
                    .putChar((char) value.length)
                    .put(key)
                    .put(value);
        }
        return bytes;
    }

    /** Where blocks share a key, the later one wins. */
    public static byte[] merge(List<byte[]> blocks) {
        return of(toMap(blocks));
    }

    public static int count(byte[] bytes) {
        return bytes.length == 0 ? 0 : ByteBuffer.wrap(bytes).getInt() * 2 / 3;
    }

    public static @Nullable String get(byte[] bytes, String key) {
        if (bytes.length == 0) {
            return null;
        }
        ByteBuffer block = ByteBuffer.wrap(bytes);
        int entry = block.getInt(findSlot(bytes, key.getBytes(ISO_8859_1)));
        return entry == 0
                ? null
                : new String(bytes, entry + ENTRY_HEADER + key.length(), block.getChar(entry + 2), ISO_8859_1);
    }

    static Map<String, String> toMap(List<byte[]> blocks) {
        var values = new LinkedHashMap<String, String>();
        for (byte[] bytes : blocks) {
            ByteBuffer block = ByteBuffer.wrap(bytes);
            int entry = bytes.length == 0 ? 0 : slotOffset(block.getInt(0));
            while (entry < bytes.length) {
                int key = entry + ENTRY_HEADER;
                int value = key + block.getChar(entry);
                entry = value + block.getChar(entry + 2);
                values.put(
                        new String(bytes, key, value - key, ISO_8859_1),
                        new String(bytes, value, entry - value, ISO_8859_1));
            }
        }
        return values;
    }

    /** The offset of the slot that holds the key, or of the free one where it belongs. */
    private static int findSlot(byte[] bytes, byte[] key) {
        ByteBuffer block = ByteBuffer.wrap(bytes);
        int slots = block.getInt(0);
        // Keys differ only in a rank number; a small multiplier would crowd them into long runs of slots.
        long hash = 0;
        for (byte b : key) {
            hash = (hash + b) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 32;
        }
        for (int slot = Math.floorMod(hash, slots); ; slot = (slot + 1) % slots) {
            int entry = block.getInt(slotOffset(slot));
            int start = entry + ENTRY_HEADER;
            if (entry == 0 || Arrays.equals(bytes, start, start + block.getChar(entry), key, 0, key.length)) {
                return slotOffset(slot);
            }
        }
    }

    private static int slotOffset(int slot) {
        return Integer.BYTES * (1 + slot);
    }
}
