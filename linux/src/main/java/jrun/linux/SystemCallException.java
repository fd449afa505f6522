package jrun.linux;

/** A libc call that failed. */
public final class SystemCallException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int errno;

    public SystemCallException(String function, int errno) {
        super(function + ": " + Libc.describe(errno));
        this.errno = errno;
    }

    public int errno() {
        return errno;
    }

    /** The system's words for the error, without the function's name. */
    public String reason() {
        return Libc.describe(errno);
    }
}
