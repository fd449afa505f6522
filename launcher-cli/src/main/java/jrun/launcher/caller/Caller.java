package jrun.launcher.caller;

import java.util.List;
import java.util.Map;

/**
 * The process that ran {@code jrun}. A resident coordinator serves many callers, so a command takes its environment
 * and directory from here and never from {@link System}.
 */
public record Caller(List<String> arguments, Map<String, String> environment, String directory) {}
