package jrun.linux;

import java.util.BitSet;

/** The processors that the calling thread, and any process that it starts, may run on. */
public final class Affinity {
    private static final int MASK_SIZE = 1024;

    private Affinity() {}

    public static BitSet get() {
        try (var mask = new NativeBuffer(MASK_SIZE)) {
            Libc.require("sched_getaffinity", 0, MASK_SIZE, mask.address());
            return BitSet.valueOf(mask.bytes());
        }
    }

    public static void set(BitSet cpus) {
        try (var mask = new NativeBuffer(MASK_SIZE)) {
            mask.bytes().put(0, cpus.toByteArray());
            Libc.require("sched_setaffinity", 0, MASK_SIZE, mask.address());
        }
    }
}
