package jrun.launcher.login;

import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * What a login runs. It holds no user text, and sh, csh and fish read it alike: the rest goes in on stdin. Its empty
 * line of output shows that the login has succeeded.
 */
public final class RemoteCommand {
    public static final String LINE = "exec /bin/sh -c 'echo; IFS= read -r agent && exec \"$agent\"'";

    private RemoteCommand() {}

    /** The agent's path, for the command; the role and any group, for its script; the ticket, for the agent. */
    public static byte[] input(boolean relay, @Nullable String group, Ticket ticket) {
        return OsText.encode(Installation.agent() + (relay ? "\nrelay" : "\nagent") + (group == null ? "" : " " + group)
                + "\n" + ticket.line() + "\n");
    }
}
