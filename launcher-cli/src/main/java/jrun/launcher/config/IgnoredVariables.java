package jrun.launcher.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects the settings of other launchers that have no effect on one command, to name them all in one message. */
public final class IgnoredVariables {
    private final Map<String, String> adviceByName = new LinkedHashMap<>();

    /** The advice may be empty. A name is listed once, however many programs have it. */
    public void add(String name, String advice) {
        adviceByName.putIfAbsent(name, advice);
    }

    /** Null if there is nothing to say. Names with the same advice share a line. */
    public @Nullable String warning() {
        if (adviceByName.isEmpty()) {
            return null;
        }
        var namesByAdvice = new LinkedHashMap<String, List<String>>();
        for (Map.Entry<String, String> entry : adviceByName.entrySet()) {
            List<String> names = namesByAdvice.getOrDefault(entry.getValue(), new ArrayList<>());
            names.add(entry.getKey());
            namesByAdvice.put(entry.getValue(), names);
        }
        var text = new StringBuilder("these settings are for another launcher, and have no effect");
        for (Map.Entry<String, List<String>> line : namesByAdvice.entrySet()) {
            text.append('\n').append(String.join(", ", line.getValue()));
            text.append(line.getKey().isEmpty() ? "" : ": ").append(line.getKey());
        }
        return text.toString();
    }
}
