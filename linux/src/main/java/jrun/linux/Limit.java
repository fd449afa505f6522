package jrun.linux;

/** Resource limits, in the kernel's order. Values are unsigned, and {@link #UNLIMITED} is the largest. */
public enum Limit {
    CPU_TIME,
    FILE_SIZE,
    DATA,
    STACK,
    CORE,
    RESIDENT_SET,
    PROCESSES,
    OPEN_FILES,
    LOCKED_MEMORY,
    ADDRESS_SPACE,
    FILE_LOCKS,
    PENDING_SIGNALS,
    MESSAGE_QUEUES,
    NICE,
    REALTIME_PRIORITY,
    REALTIME_TIMEOUT;

    public static final long UNLIMITED = -1;

    public static long lower(long one, long other) {
        return Long.compareUnsigned(one, other) < 0 ? one : other;
    }

    public long soft() {
        return read(0, 0);
    }

    public long hard() {
        return read(0, 8);
    }

    /** Another process's soft limit, or 0 if it is gone or not ours. */
    public long softOf(int pid) {
        return read(pid, 0);
    }

    /** Sets this process's soft limit, or comes as close as the hard limit allows. Gives the old one. */
    public long setSoft(long wanted) {
        long old = soft();
        long hard = hard();
        try (var limit = new NativeBuffer(16)) {
            limit.bytes().putLong(lower(wanted, hard)).putLong(hard);
            Libc.require("prlimit", 0, ordinal(), limit.address(), 0);
        }
        return old;
    }

    private long read(int pid, int offset) {
        try (var limit = new NativeBuffer(16)) {
            Libc.call("prlimit", pid, ordinal(), 0, limit.address());
            return limit.bytes().getLong(offset);
        }
    }
}
