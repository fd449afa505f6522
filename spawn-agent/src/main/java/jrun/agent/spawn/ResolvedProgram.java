package jrun.agent.spawn;

import java.util.List;
import java.util.Map;

/** A program as this node will run it: found at an absolute path, with its whole environment. */
public record ResolvedProgram(String path, List<String> command, String directory, Map<String, String> environment) {}
