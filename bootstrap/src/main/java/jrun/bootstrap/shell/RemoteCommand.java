package jrun.bootstrap.shell;

import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * The one command line that every login runs. It holds no user text, and sh, csh and fish read it alike. It prints an
 * empty line to show that the login has succeeded, reads the agent's path from stdin, and runs the agent. If there is
 * none at that path it prints {@code jrun-copy absent}, reads a size and a script of that size, and runs the script.
 */
public final class RemoteCommand {
    public static final String LINE = "exec /bin/sh -c 'echo; IFS= read -r agent || exit;"
            + " [ -x \"$agent\" ] && exec \"$agent\"; read -r role; read -r ticket;"
            + " echo jrun-copy absent; read -r size && eval \"$(head -c \"$size\")\"'";

    private RemoteCommand() {}

    /** The agent's path, for the command; the role and any group, for its script; the ticket, for the agent. */
    public static byte[] input(boolean relay, @Nullable String group, Ticket ticket) {
        return OsText.encode(installedAgent() + "\n" + agentInput(relay, group, ticket));
    }

    public static String agentInput(boolean relay, @Nullable String group, Ticket ticket) {
        return (relay ? "relay" : "agent") + (group == null ? "" : " " + group) + "\n" + ticket.line() + "\n";
    }

    /**
     * A relay that runs from a copy asks for the original too. On another host, its own path may be that of a directory
     * which someone else has made.
     */
    private static String installedAgent() {
        String original = System.getenv("JRUN_COPY_OF");
        return original != null && Installation.home().contains("/jrun-copies-") ? original : Installation.agent();
    }
}
