package jrun.launcher.request;

/** A command line, hostfile or configuration that cannot be used. The message names the place, cause and fix. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageException(String message) {
        super(message);
    }
}
