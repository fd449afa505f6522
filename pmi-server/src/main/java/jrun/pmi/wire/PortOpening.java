package jrun.pmi.wire;

import java.util.List;

/** The first bytes on a {@code PMI_PORT} connection, where a rank gives its {@code PMI_ID}. */
public final class PortOpening {
    /** A PMI-2 client gives its id only after this answer to its first line. */
    public static final String PMI2_GREETING = "cmd=response_to_init pmi_version=2 pmi_subversion=0 rc=0";

    private PortOpening() {}

    public static boolean asksForPmi2(String opening) {
        return opening.startsWith("cmd=init pmi_version=2") && opening.contains("\n");
    }

    /** Every number that might be the id: PMI-2 clients disagree on its field. */
    public static List<String> ids(String opening) {
        return List.of(
                between(opening, "cmd=initack pmiid=", "\n"),
                between(opening, ";srcid=", ";"),
                between(opening, ";pmirank=", ";"));
    }

    private static String between(String text, String before, String after) {
        int start = text.indexOf(before);
        int end = start < 0 ? -1 : text.indexOf(after, start + before.length());
        return end < 0 ? "" : text.substring(start + before.length(), end).strip();
    }
}
