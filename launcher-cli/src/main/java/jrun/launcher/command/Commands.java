package jrun.launcher.command;

import java.io.IOException;
import java.util.function.Function;
import jrun.bootstrap.caller.CallerProcess;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.resident.PoolLog;
import jrun.coordinator.streams.Console;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.Show;
import jrun.linux.ExitStatus;
import jrun.linux.Installation;
import jrun.linux.Signals;
import jrun.model.request.BootstrapOptions;
import jrun.model.text.UsageException;

/** The commands that are the same in a plain launch and in a resident pool. */
public final class Commands {
    public static final int USAGE = 2;

    /** Gives an exit status. */
    public interface Work {
        int run() throws IOException;
    }

    private Commands() {}

    /** {@code coordinators} is called only if the command needs agents. */
    public static int run(
            Command command,
            Function<BootstrapOptions, Coordinator> coordinators,
            CallerProcess caller,
            Console console)
            throws IOException {
        warn(command, console);
        if (command instanceof Command.Run run && !run.show()) {
            return new RunCommand(run.job(), run.access(), coordinators.apply(run.access()), caller, console).run();
        } else if (command instanceof Command.Run run) {
            console.print(
                    Show.describe(run.job(), RemoteCommand.LINE, caller.caller().environment()));
        } else if (command instanceof Command.Print print) {
            console.print(print.text());
        } else if (command instanceof Command.Status status) {
            return StatusCommand.run(status, caller, console);
        } else if (command instanceof Command.Doctor doctor) {
            return DoctorCommand.run(doctor, coordinators.apply(doctor.access()), caller, console);
        }
        console.sync();
        return 0;
    }

    public static void warn(Command command, Console console) {
        String warning = command.warning();
        if (warning != null) {
            console.say(warning);
        }
    }

    /** Turns whatever goes wrong into a message and an exit status. */
    public static int guarded(Console console, Work work) {
        try {
            return work.run();
        } catch (UsageException mistake) {
            console.say(String.valueOf(mistake.getMessage()));
            return USAGE;
        } catch (IOException failure) {
            if (Console.isBrokenPipe(failure)) {
                return 128 + Signals.PIPE;
            }
            console.say(String.valueOf(failure.getMessage()));
            return ExitStatus.CANNOT_LAUNCH;
        } catch (RuntimeException | Error bug) {
            return reportBug(console, bug);
        }
    }

    public static int reportBug(Console console, Throwable bug) {
        Throwable cause = bug.getCause() == null ? bug : bug.getCause();
        String message = String.valueOf(cause.getMessage());
        if (message.contains("unable to create native thread")) {
            console.say(
                    "cannot start another thread\nRaise the limit on processes (ulimit -u) or on virtual memory (ulimit -v).");
            return ExitStatus.CANNOT_LAUNCH;
        } else if (message.contains("Too many open files")) {
            console.say("too many open files\nRaise the limit on them (ulimit -n), or use a smaller --fanout.");
            return ExitStatus.CANNOT_LAUNCH;
        }
        PoolLog.record(bug);
        console.say(Installation.describeBug(cause));
        return ExitStatus.CANNOT_LAUNCH;
    }
}
