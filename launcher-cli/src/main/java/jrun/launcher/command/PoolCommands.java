package jrun.launcher.command;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.job.AcquireResult;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.resident.CommandHandler;
import jrun.coordinator.resident.ResidentPool;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.report.HostReport;
import jrun.diagnostics.status.StatusService;
import jrun.launcher.cli.Command;
import jrun.launcher.cli.CommandLine;
import jrun.linux.ExitStatus;
import jrun.model.hosts.Slot;
import jrun.model.request.Caller;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/** Decides which commands a resident pool runs for its clients, and runs them. */
public final class PoolCommands implements CommandHandler {
    @Override
    public @Nullable Accepted offer(ResidentPool pool, CallerProcess caller, ByteBuffer parsed) {
        Command command;
        try {
            command = parsed.hasRemaining()
                    ? Codec.decode(Command.class, parsed)
                    : CommandLine.parse(caller.caller().fromAnotherProcess(), pool.slots());
        } catch (CallerFiles.OnlyForCaller special) {
            // The caller parses the command itself, and offers it again.
            return null;
        } catch (UsageException mistake) {
            return console -> Commands.guarded(console, () -> {
                throw mistake;
            });
        }
        boolean usesAgents =
                command instanceof Command.Run || command instanceof Command.Up || command instanceof Command.Doctor;
        if (!suits(command, pool, caller) || (usesAgents && !pool.enter())) {
            return null;
        }
        return new Accepted() {
            private boolean endsPool;

            @Override
            public int run(Console console) {
                int status = Commands.guarded(console, () -> execute(command, pool, caller, console));
                endsPool = status != 0 && command instanceof Command.Up && pool.endIfNeverClaimed();
                return status;
            }

            @Override
            public boolean endsPool() {
                return endsPool;
            }

            @Override
            public void close() {
                if (usesAgents) {
                    pool.leave();
                }
            }
        };
    }

    @Override
    public void answerStatus(ControlConnection client, @Nullable Coordinator coordinator) throws IOException {
        StatusService.answer(client, coordinator, true);
    }

    @Override
    public int reportBug(Console console, Throwable bug) {
        return Commands.reportBug(console, bug);
    }

    private static boolean suits(Command command, ResidentPool pool, CallerProcess caller) {
        if (command instanceof Command.Run run && !run.show()) {
            return !run.cold()
                    && !namesCallersDescriptor(run.job(), caller.caller())
                    && pool.canGrant(caller.attributes(), run.job().slots())
                    && (pool.hasAgents() ? pool.suits(run.access()) : run.keep() != null);
        } else if (command instanceof Command.Doctor doctor) {
            return pool.hasAgents() && pool.suits(doctor.access());
        }
        // `jrun down` and `jrun status --watch` go on after this pool has ended, so they run in the caller's process.
        return !(command instanceof Command.Down) && !(command instanceof Command.Status status && status.watch());
    }

    /** A name such as /dev/fd/3 means another file here than it does to the caller. */
    private static boolean namesCallersDescriptor(JobRequest job, Caller caller) {
        var names = new ArrayList<>(Objects.requireNonNullElse(job.preload(), List.of()));
        names.add(Objects.requireNonNullElse(job.debugging().traceFile(), "/"));
        names.add(Objects.requireNonNullElse(job.streams().outputDirectory(), "/"));
        return names.stream().anyMatch(new CallerFiles(caller)::dependsOnProcess);
    }

    private static int execute(Command command, ResidentPool pool, CallerProcess caller, Console console)
            throws IOException {
        if (command instanceof Command.Up up) {
            Commands.warn(up, console);
            return up(up, pool, caller, console);
        } else if (command instanceof Command.Run run && !run.show() && run.keep() != null) {
            pool.open(run.access());
            pool.keep(run.job().slots().stream().map(Slot::host).toList(), run.keep());
        }
        return Commands.run(command, pool::open, caller, console);
    }

    private static int up(Command.Up up, ResidentPool pool, CallerProcess caller, Console console) throws IOException {
        if (!pool.suits(up.access())) {
            console.say("a pool that reaches its hosts in another way is already up\nEnd it first with jrun down.");
            return ExitStatus.CANNOT_LAUNCH;
        }
        AcquireResult acquired = pool.open(up.access()).call(up.hosts(), up.access(), caller);
        if (!acquired.failures().isEmpty()) {
            console.say("cannot start agents on " + acquired.failures().size() + " of "
                    + up.hosts().size() + " hosts\n" + HostReport.ofLogins(acquired.failures()));
            return ExitStatus.CANNOT_LAUNCH;
        }
        pool.claim(up.slots(), up.idle());
        return 0;
    }
}
