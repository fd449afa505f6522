package jrun.pmi.hub;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.protocol.PmiMessage.Lookup;
import jrun.protocol.PmiMessage.Publish;
import org.jspecify.annotations.Nullable;

/** The names published with MPI_Publish_name, which all worlds of a job share. */
final class NameService {
    private final Map<String, Publish> published = new HashMap<>();
    private final Map<String, List<Runnable>> awaited = new HashMap<>();

    int size() {
        return published.size() + awaited.size();
    }

    /** False if the name is taken. */
    boolean publish(Publish entry) {
        if (published.putIfAbsent(entry.name(), entry) != null) {
            return false;
        }
        List<Runnable> lookups = awaited.remove(entry.name());
        if (lookups != null) {
            lookups.forEach(Runnable::run);
        }
        return true;
    }

    void lookUp(Lookup lookup, Consumer<@Nullable String> answer) {
        Publish entry = published.get(lookup.name());
        if (entry != null) {
            if (entry.once()) {
                published.remove(entry.name());
            }
            answer.accept(entry.value());
        } else if (lookup.patient()) {
            awaited.computeIfAbsent(lookup.name(), first -> new ArrayList<>()).add(() -> lookUp(lookup, answer));
        } else {
            answer.accept(null);
        }
    }

    /** False if there is no such name. */
    boolean unpublish(String name) {
        return published.remove(name) != null;
    }
}
