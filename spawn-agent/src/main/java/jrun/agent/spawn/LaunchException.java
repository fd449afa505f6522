package jrun.agent.spawn;

/** Why a job cannot run on this node. The message leaves out the host, so that equal refusals fold into one line. */
public final class LaunchException extends RuntimeException {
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
