package jrun.protocol.wire;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * What an agent reads on stdin to find its coordinator. It is one line of words, and the first word is the build in
 * every version of jrun, so that any agent can say that it is the wrong one.
 *
 * @param addresses the coordinator's, as 4 or 16 bytes; with none, the agent stays on its login's channel
 */
public record Ticket(String build, int agent, byte[] secret, long lostMillis, int port, List<byte[]> addresses) {
    /** An agent writes this before it speaks on stdout, to set its words off from a login shell's. */
    public static final String TUNNEL_MARK = "\0jrun-tunnel\0";

    /** The exit status of an agent that could not reach its coordinator: EX_UNAVAILABLE. */
    public static final int UNREACHABLE_STATUS = 69;

    private static final HexFormat HEX = HexFormat.of();

    public static String buildOf(String line) {
        return line.split(" ", -1)[0];
    }

    public static Ticket parse(String line) {
        String[] words = line.split(" ", -1);
        var addresses = new ArrayList<byte[]>();
        for (int i = 5; i < words.length; i++) {
            addresses.add(HEX.parseHex(words[i]));
        }
        return new Ticket(
                words[0],
                Integer.parseInt(words[1]),
                HEX.parseHex(words[2]),
                Long.parseLong(words[3]),
                Integer.parseInt(words[4]),
                addresses);
    }

    public String line() {
        var line = new StringBuilder(build + " " + agent + " " + HEX.formatHex(secret) + " " + lostMillis + " " + port);
        addresses.forEach(address -> line.append(' ').append(HEX.formatHex(address)));
        return line.toString();
    }
}
