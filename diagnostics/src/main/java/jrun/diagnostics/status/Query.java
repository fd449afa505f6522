package jrun.diagnostics.status;

import java.util.List;

/** What {@code jrun status} asks a coordinator: a list of all its jobs, with details of those named here. */
public record Query(List<String> jobs, boolean keys, boolean stacks) {}
