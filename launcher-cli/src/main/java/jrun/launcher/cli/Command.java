package jrun.launcher.cli;

import java.time.Duration;
import java.util.List;
import jrun.model.hosts.Host;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/** A parsed and checked command line. */
public sealed interface Command {
    /** What to tell the user on stderr before the command is carried out. */
    default @Nullable String warning() {
        return null;
    }

    /** Prints text on stdout: help, the version. */
    record Print(String text) implements Command {}

    /**
     * Runs a job.
     *
     * @param show describe the launch and start nothing
     * @param cold leave a resident pool alone
     * @param onPoolHosts some program names no hosts, and so runs on those given to {@code jrun up}
     * @param keep how long the pool stays up unused afterwards, or null if it ends with the job
     */
    record Run(
            JobRequest job,
            BootstrapOptions access,
            boolean show,
            boolean cold,
            boolean onPoolHosts,
            @Nullable Duration keep,
            @Nullable String warning)
            implements Command {}

    /**
     * Starts a resident pool.
     *
     * @param hosts each host once
     * @param slots each host once for every slot, in order: what later jobs that name no hosts are placed on
     */
    record Up(
            List<Host> hosts,
            BootstrapOptions access,
            Duration idle,
            List<Host> slots,
            @Nullable String warning) implements Command {}

    record Down() implements Command {}

    /** Describes running jobs, or the one whose id starts with {@code job}. */
    record Status(@Nullable String job, boolean watch, boolean kvs, boolean stacks, boolean json) implements Command {}

    record Doctor(
            List<Host> hosts,
            BootstrapOptions access,
            @Nullable String program,
            boolean quiet,
            boolean json,
            @Nullable String warning)
            implements Command {}
}
