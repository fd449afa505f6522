package jrun.pmi.node;

import java.util.Locale;
import jrun.protocol.PmiChoice;

/** A rank has broken the protocol or a limit. The message continues "rank N ...". */
public final class PmiProtocolException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED = 60;

    public PmiProtocolException(String whatTheRankDid) {
        super(whatTheRankDid);
    }

    public static PmiProtocolException ruledOut(String spoken, PmiChoice.Protocol chosen) {
        return new PmiProtocolException("speaks " + spoken + ", which --pmi "
                + chosen.name().toLowerCase(Locale.ROOT) + " rules out; leave that option out");
    }

    /** Shows the start of a rank's input with nothing in it that a terminal would obey. */
    public static String quote(String input) {
        return "\"" + printable(input.length() > QUOTED ? input.substring(0, QUOTED) + "..." : input) + "\"";
    }

    public static String printable(String input) {
        var text = new StringBuilder();
        for (int i = 0; i < input.length(); i++) {
            char c = input.charAt(i);
            text.append(c >= ' ' && c <= '~' ? c : '?');
        }
        return text.toString();
    }
}
