package jrun.launcher.config;

import java.util.List;

/** One program of a job, with the settings that are for it alone. */
public record Segment(List<String> command, List<Setting> settings) {}
