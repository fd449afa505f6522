package jrun.diagnostics.status;

import java.util.List;

/** What {@code jrun status} asks a coordinator: an overview, with details of the jobs named here. */
public record Query(List<String> jobs, boolean keys, boolean stacks) {}
