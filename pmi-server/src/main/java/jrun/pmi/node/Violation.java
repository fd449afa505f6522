package jrun.pmi.node;

/** A rank has broken the protocol or a limit. The message continues "rank N ...". */
public final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED = 60;

    public Violation(String whatTheRankDid) {
        super(whatTheRankDid);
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
