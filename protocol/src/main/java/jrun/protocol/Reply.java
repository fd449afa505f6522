package jrun.protocol;

import java.util.Map;

/** The answers to a {@link Question}. */
public sealed interface Reply {
    record Keys(Map<String, String> values) implements Reply {}

    /** The agent could not answer, or did not in time. */
    record Unavailable(String reason) implements Reply {}
}
