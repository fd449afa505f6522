package jrun.linux;

/** The distribution that this process runs from. Its launch scripts set these properties. */
public final class Installation {
    private Installation() {}

    public static String home() {
        return System.getProperty("jrun.home", "");
    }

    /** The version and a hash of the code. Only processes of one build talk to each other. */
    public static String build() {
        return System.getProperty("jrun.build", "unpackaged");
    }

    /** The script that starts a spawn agent. */
    public static String agent() {
        return home() + "/libexec/jrun-agent";
    }

    /** One line from which a bug can be found. Users never see a stack trace. */
    public static String describeBug(Throwable bug) {
        StackTraceElement[] stack = bug.getStackTrace();
        return "internal error in build " + build() + ": " + bug + (stack.length == 0 ? "" : " (" + stack[0] + ")");
    }
}
