package jrun.bootstrap.ssh;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;

/** Reads the cause out of what OpenSSH's client printed. Its messages are not translated. */
public final class SshErrors {
    private static final Pattern OFFENDING = Pattern.compile("Offending .*? in (.*):(\\d+)");
    private static final Pattern METHODS = Pattern.compile("Permission denied \\((.*)\\)");

    private SshErrors() {}

    public static LoginFailure explain(String printed) {
        String text = printed.replace("\r", "").strip();
        Matcher offending = OFFENDING.matcher(text);
        Matcher methods = METHODS.matcher(text);
        if (text.contains("REVOKED HOST KEY") || text.contains("revoked by file")) {
            return new LoginFailure(Cause.KEY_REVOKED, "");
        } else if (text.contains("IDENTIFICATION HAS CHANGED")) {
            return new LoginFailure(
                    Cause.KEY_CHANGED,
                    offending.find() ? "the old key is at " + offending.group(1) + ":" + offending.group(2) : "");
        } else if (text.contains("Host key verification failed")) {
            return new LoginFailure(Cause.KEY_UNKNOWN, "it is in none of ssh's known_hosts files");
        } else if (methods.find()) {
            return new LoginFailure(Cause.DENIED, "sshd offers " + methods.group(1));
        } else if (text.contains("Too many authentication failures")) {
            return new LoginFailure(Cause.DENIED, "too many keys were tried");
        }
        Cause cause = networkCause(text);
        // Behind a jump host, only ssh's own words say which hop failed.
        boolean oneHop = cause != Cause.SSH_FAILED && !text.contains("UNKNOWN");
        return new LoginFailure(cause, oneHop ? "" : text);
    }

    /** Java's sockets use the C library's words for these, as ssh does. */
    static Cause networkCause(String text) {
        if (text.contains("Could not resolve hostname") || text.contains("Name or service not known")) {
            return Cause.UNKNOWN_HOST;
        } else if (text.contains("Connection refused")) {
            return Cause.REFUSED;
        } else if (text.contains("No route to host") || text.contains("is unreachable")) {
            return Cause.UNREACHABLE;
        } else if (text.contains("timed out")) {
            return Cause.TIMED_OUT;
        } else if (text.contains("exchange_identification") || text.contains("Connection reset")) {
            return Cause.RESET;
        }
        return Cause.SSH_FAILED;
    }
}
