package jrun.pmi.store;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A world's keys as one node sees them. Those of its own ranks are visible at once, and those of other nodes after the
 * next barrier.
 */
public final class KeyValueStore {
    private static final int MOST_BLOCKS = 16;

    private final List<byte[]> blocks = new ArrayList<>();
    private final Map<String, String> unshared = new LinkedHashMap<>();

    public void put(String key, String value) {
        unshared.put(key, value);
    }

    public @Nullable String get(String key) {
        String value = unshared.get(key);
        for (int i = blocks.size() - 1; value == null && i >= 0; i--) {
            value = KeyBlock.get(blocks.get(i), key);
        }
        return value;
    }

    public boolean hasUnshared() {
        return !unshared.isEmpty();
    }

    /** Gives up what was put here since the last barrier. It comes back through {@link #add}. */
    public byte[] takeUnshared() {
        byte[] block = KeyBlock.of(unshared);
        unshared.clear();
        return block;
    }

    public void add(byte[] block) {
        if (block.length > 0) {
            blocks.add(block);
        }
        if (blocks.size() > MOST_BLOCKS) {
            mergeSmallestNeighbours();
        }
    }

    public Map<String, String> toMap() {
        Map<String, String> values = KeyBlock.toMap(blocks);
        values.putAll(unshared);
        return values;
    }

    /** Keeps a get quick after thousands of barriers, without copying the large blocks at each one. */
    private void mergeSmallestNeighbours() {
        int best = 0;
        for (int i = 1; i < blocks.size() - 1; i++) {
            if (pairSize(i) < pairSize(best)) {
                best = i;
            }
        }
        blocks.set(best, KeyBlock.merge(blocks.subList(best, best + 2)));
        blocks.remove(best + 1);
    }

    private int pairSize(int first) {
        return blocks.get(first).length + blocks.get(first + 1).length;
    }
}
