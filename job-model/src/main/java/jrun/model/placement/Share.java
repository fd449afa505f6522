package jrun.model.placement;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part of a node.
 *
 * @param cpus the processors that it may run on, or null to leave it unbound
 * @param variables to be set over the rank's environment
 */
public record Share(@Nullable List<Integer> cpus, Map<String, String> variables) {}
