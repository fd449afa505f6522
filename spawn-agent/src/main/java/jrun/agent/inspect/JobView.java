package jrun.agent.inspect;

import java.util.Map;
import java.util.function.Supplier;

/**
 * A job as it stood when a question came.
 *
 * @param pids of the ranks that are running, by rank; each leads a session of its own
 */
public record JobView(Map<Integer, Integer> pids, Supplier<Map<String, String>> keys) {}
