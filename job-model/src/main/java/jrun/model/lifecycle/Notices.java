package jrun.model.lifecycle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.protocol.HostRanges;

/** What agents want the user to know. Nodes tend to say the same at the same time, so it is gathered for a moment. */
final class Notices {
    static final long GATHER_NANOS = 500_000_000;

    private final Map<String, List<String>> hostsByText = new LinkedHashMap<>();

    /** Says whether it is the first since {@link #take}. */
    boolean add(String host, String text) {
        boolean first = hostsByText.isEmpty();
        hostsByText.computeIfAbsent(text, _ -> new ArrayList<>()).add(host);
        return first;
    }

    List<Effect> take() {
        var warnings = new ArrayList<Effect>();
        hostsByText.forEach(
                (text, hosts) -> warnings.add(new Effect.Warn("on " + HostRanges.fold(hosts) + ", " + text)));
        hostsByText.clear();
        return warnings;
    }
}
