package jrun.linux;

/** Resource limits. Values are unsigned, and {@link #UNLIMITED} is the largest. */
public enum Limit {
    STACK(3),
    CORE(4),
    PROCESSES(6),
    OPEN_FILES(7),
    LOCKED_MEMORY(8),
    FILE_LOCKS(10);

    public static final long UNLIMITED = -1;

    private final int resource;

    Limit(int resource) {
        this.resource = resource;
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
        set(wanted, hard());
        return old;
    }

    /** The same in one call, for those who know the hard limit. */
    public void set(long wanted, long hard) {
        try (var limit = new NativeBuffer(16)) {
            limit.bytes()
                    .putLong(Long.compareUnsigned(wanted, hard) < 0 ? wanted : hard)
                    .putLong(hard);
            Libc.require("prlimit", 0, resource, limit.address(), 0);
        }
    }

    private long read(int pid, int offset) {
        try (var limit = new NativeBuffer(16)) {
            Libc.call("prlimit", pid, resource, 0, limit.address());
            return limit.bytes().getLong(offset);
        }
    }
}
