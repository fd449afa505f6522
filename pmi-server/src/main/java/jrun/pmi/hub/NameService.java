package jrun.pmi.hub;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The names published by a job and all that it spawns. */
final class NameService {
    private final Map<String, String> published = new HashMap<>();
    private final Map<String, List<Consumer<String>>> awaited = new HashMap<>();

    int size() {
        return published.size();
    }

    /** False if the name is taken. */
    boolean publish(String name, String value) {
        if (published.putIfAbsent(name, value) != null) {
            return false;
        }
        List<Consumer<String>> waiting = awaited.remove(name);
        if (waiting != null) {
            waiting.forEach(then -> then.accept(value));
        }
        return true;
    }

    @Nullable String lookUp(String name) {
        return published.get(name);
    }

    void await(String name, Consumer<String> then) {
        awaited.computeIfAbsent(name, first -> new ArrayList<>()).add(then);
    }

    @Nullable String unpublish(String name) {
        return published.remove(name);
    }
}
