package jrun.model.request;

import java.util.List;
import java.util.Map;

/**
 * The process that ran {@code jrun}. A resident coordinator serves many callers, so a command takes its environment and
 * directory from here and never from {@link System}.
 *
 * @param isThisProcess false in a resident coordinator, which cannot read the caller's pipes and descriptors for it
 */
public record Caller(List<String> arguments, Map<String, String> environment, String directory, boolean isThisProcess) {
    public Caller(List<String> arguments, Map<String, String> environment, String directory) {
        this(arguments, environment, directory, true);
    }

    public Caller fromAnotherProcess() {
        return new Caller(arguments, environment, directory, false);
    }
}
