package jrun.pmi.node;

import jrun.protocol.Layout;
import org.jspecify.annotations.Nullable;

/** The value of {@code PMI_process_mapping}, from which a library learns which ranks share a node. */
final class ProcessMapping {
    static final String KEY = "PMI_process_mapping";

    /** One more character crashes MPICH 4.0. */
    private static final int LONGEST = 673;

    private ProcessMapping() {}

    /**
     * Null if the mapping is too long, and libraries then compare host names. It is never shortened to a pattern that
     * repeats, because Intel MPI needs every rank listed.
     */
    static @Nullable String of(Layout layout) {
        var text = new StringBuilder("(vector");
        for (Layout.Stripe stripe : layout.stripes()) {
            text.append(",(" + stripe.firstNode() + "," + stripe.nodeCount() + "," + stripe.ranksPerNode() + ")");
            if (text.length() >= LONGEST) {
                return null;
            }
        }
        return text.append(')').toString();
    }
}
