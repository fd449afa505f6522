package jrun.linux;

/** How a process ended: by a signal if that is not 0, else with a code. */
public record ExitStatus(int code, int signal) {
    /** What a shell would put in {@code $?}. */
    public int shellCode() {
        return signal == 0 ? code : 128 + signal;
    }
}
