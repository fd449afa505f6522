package jrun.launcher.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code jrun} is asked to do. {@link #RUN} is not typed. */
public enum Subcommand {
    RUN("[options] [HOST...] [VAR=value...] PROGRAM [ARG...] [: ...]", "Run a program as one job on many hosts."),
    UP("[options] [HOST...]", "Start resident agents, which later jobs use to start quickly."),
    DOWN("", "End the resident agents."),
    STATUS("[options] [JOB]", "List the running jobs, or show what each rank of one is doing."),
    DOCTOR("[options] [HOST...] [PROGRAM]", "Check the hosts, and the program on them, for what would break a job.");

    public final String arguments;
    public final String summary;

    Subcommand(String arguments, String summary) {
        this.arguments = arguments;
        this.summary = summary;
    }

    public static @Nullable Subcommand named(String word) {
        for (Subcommand subcommand : values()) {
            if (subcommand != RUN && subcommand.word().equals(word)) {
                return subcommand;
            }
        }
        return null;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** As typed: {@code jrun} or {@code jrun up}. */
    public String command() {
        return this == RUN ? "jrun" : "jrun " + word();
    }
}
