package jrun.diagnostics.monitor;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.RunningJob;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.format.Format;
import jrun.linux.Proc;
import jrun.model.lifecycle.Milestone;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/** Hands the steps of a launch to {@code --verbose}, {@code --timing} and {@code --trace}. */
final class LaunchLog {
    private final boolean verbose;
    private final long began;
    private final @Nullable Timing timing;
    private final @Nullable Trace trace;
    private @Nullable RunningJob job;

    LaunchLog(JobRequest.Debugging asked, boolean verbose, CallerProcess caller, long began) {
        this.verbose = verbose;
        this.began = began;
        timing = asked.timing() ? new Timing(startOf(caller.pid()), began) : null;
        trace = asked.traceFile() == null ? null : new Trace(asked.traceFile(), caller, began);
    }

    synchronized void attach(RunningJob running) {
        job = running;
    }

    /** It runs on the coordinator's loop, so it must not block. */
    synchronized void record(Milestone step) {
        if (verbose) {
            String who = step.host() + (step.rank() < 0 ? "" : " " + rankName(step));
            say(String.format(
                    Locale.ROOT, "%8.3f %s: %s", (step.nanos() - began) / 1e9, who, Format.printable(inWords(step))));
        }
        if (timing != null) {
            timing.add(step);
        }
        if (trace != null) {
            trace.add(step);
        }
    }

    /** After the job's end. False if the trace could not be written. */
    boolean close() {
        if (timing != null) {
            say(timing.report());
        }
        try {
            if (trace != null && !trace.write()) {
                say("the trace leaves out PMI commands after the first " + Trace.MOST_COMMANDS);
            }
            return true;
        } catch (IOException unwritable) {
            say(String.valueOf(unwritable.getMessage()));
            return false;
        }
    }

    static String rankName(Milestone step) {
        return "rank " + step.rank() + (step.world() == 0 ? "" : " of spawned job " + step.world());
    }

    static String inWords(Milestone step) {
        return switch (step.kind()) {
            case LOGIN, PHASE, PMI_COMMAND -> step.detail();
            case CHECKED_IN -> "agent checked in " + step.detail();
            case PREPARED -> "prepared";
            case DONE -> "cleaned up";
        };
    }

    /** On the clock of {@link System#nanoTime}. /proc has it to a hundredth of a second. */
    private static long startOf(String pid) {
        List<String> stat = Proc.stat(pid);
        String uptime = Proc.columns(Proc.text("/proc/uptime")).getFirst().replace(".", "");
        long hundredths = stat.size() < 20 ? 0 : Long.parseLong(uptime) - Long.parseLong(stat.get(19));
        return System.nanoTime() - hundredths * 10_000_000;
    }

    private void say(String message) {
        Objects.requireNonNull(job).write(Console.formatted(message));
    }
}
