package jrun.agent.spawn;

/** Why a job cannot run on this node. The message leaves out the host, so that equal refusals fold into one line. */
public final class LaunchException extends RuntimeException {
    public static final int CANNOT_LAUNCH = 125;
    public static final int NOT_EXECUTABLE = 126;
    public static final int NOT_FOUND = 127;

    private static final long serialVersionUID = 1;

    private final int status;

    public LaunchException(int status, String reason) {
        super(reason);
        this.status = status;
    }

    public int status() {
        return status;
    }
}
