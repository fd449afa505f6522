package jrun.linux;

/** How a process ended: by a signal if that is not 0, else with a code. */
public record ExitStatus(int code, int signal) {
    /** jrun's own exit statuses. They are those of timeout(1). */
    public static final int TIME_LIMIT = 124;

    public static final int CANNOT_LAUNCH = 125;
    public static final int NOT_EXECUTABLE = 126;
    public static final int NOT_FOUND = 127;

    /** What a shell would put in {@code $?}. */
    public int shellCode() {
        return signal == 0 ? code : 128 + signal;
    }
}
