package jrun.model.hosts;

import java.util.Map;

/** Room for one rank, with the variables that its hostfile line or job file gives it. */
public record Slot(Host host, Map<String, String> variables) {}
