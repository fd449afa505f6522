package jrun.launcher.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.concurrent.locks.LockSupport;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.status.StatusCollector;
import jrun.diagnostics.status.StatusJson;
import jrun.diagnostics.status.StatusText;
import jrun.launcher.cli.Command;
import jrun.linux.PrivateDirectory;

/** {@code jrun status}. */
public final class StatusCommand {
    private static final int NO_SUCH_JOB = 1;
    private static final long WATCH_NANOS = 1_000_000_000;
    private static final String CLEAR_SCREEN = "\033[H\033[J";

    private StatusCommand() {}

    public static int run(Command.Status command, CallerProcess caller, Console console) throws IOException {
        var directory = PrivateDirectory.forSockets();
        if (Files.exists(directory.path(), LinkOption.NOFOLLOW_LINKS)) {
            // This says what is wrong with a directory in which no job could have put its socket.
            directory.create();
        }
        boolean redraws =
                command.watch() && !command.json() && caller.stdoutIsTerminal() && Colours.understandsEscapes(caller);
        for (boolean first = true; ; first = false) {
            StatusCollector status = StatusCollector.take(command.job(), command.kvs(), command.stacks());
            if (command.job() != null && status.jobs().isEmpty()) {
                status.warnings().forEach(console::say);
                console.say(
                        first
                                ? "no job " + command.job()
                                        + " of yours was started on this host and still runs\njrun status lists the jobs."
                                : "job " + command.job() + " has ended");
                return first ? NO_SUCH_JOB : 0;
            }
            if (command.json()) {
                console.print(StatusJson.of(status).toLine());
            } else {
                console.print(
                        (redraws ? CLEAR_SCREEN : first ? "" : "\n") + StatusText.of(status, Colours.ofStdout(caller)));
            }
            status.warnings().forEach(console::say);
            console.sync();
            if (!command.watch()) {
                return 0;
            }
            LockSupport.parkNanos(WATCH_NANOS);
        }
    }
}
