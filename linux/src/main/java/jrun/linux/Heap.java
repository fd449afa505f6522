package jrun.linux;

/**
 * Keeps a long-lived JVM small. The serial collector grows its old generation up to the maximum before it ever collects
 * it, so data that is only passing through would fill gigabytes. The maximum has to stay high for large jobs.
 */
public final class Heap {
    private static final long SLACK = 8 << 20;

    private static long limit = Runtime.getRuntime().totalMemory() + SLACK;

    private Heap() {}

    /** Collects everything if the heap has grown by half since the last time. Otherwise it costs almost nothing. */
    public static synchronized void keepSmall() {
        if (Runtime.getRuntime().totalMemory() > limit) {
            System.gc();
            long size = Runtime.getRuntime().totalMemory();
            limit = size + Math.max(SLACK, size / 2);
        }
    }
}
