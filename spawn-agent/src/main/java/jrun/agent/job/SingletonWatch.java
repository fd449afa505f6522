package jrun.agent.job;

import java.util.function.Consumer;
import jrun.agent.spawn.CommandScan;
import jrun.agent.spawn.Worker;
import jrun.linux.EventLoop;
import jrun.linux.ProcessStat;
import jrun.pmi.node.PmiProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Notices MPI programs that never reach jrun. A library that finds none of its launcher's variables does not fail: it
 * runs alone as rank 0 of 1, and exits with 0.
 */
final class SingletonWatch {
    private static final long FIRST_LOOK_MILLIS = 200;
    private static final long LAST_LOOK_MILLIS = 120_000;
    private static final String CAUSE =
            "\nAn MPI library finds jrun through the PMI_* and PMIX_* variables, which env -i,"
                    + " sudo, ssh and containers with a clean environment remove. Pass them on, or use -envnone in place of env -i.";

    private final EventLoop loop;
    private final Worker worker;
    private final JobProcesses processes;
    private final Consumer<String> notify;
    private EventLoop.@Nullable Timer timer;
    private boolean settled;

    /** In a job of one rank, running alone is right. */
    SingletonWatch(EventLoop loop, Worker worker, JobProcesses processes, int jobSize, Consumer<String> notify) {
        this.loop = loop;
        this.worker = worker;
        this.processes = processes;
        this.notify = notify;
        settled = jobSize == 1;
    }

    void start() {
        lookAfter(FIRST_LOOK_MILLIS);
    }

    /** A rank has contacted PMI, or the job is being ended. */
    void stop() {
        settled = true;
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }

    /** A short program is gone before any look, and then only its command can tell. */
    void rankSucceeded(CommandScan command) {
        String program = command.wrappedMpiProgram();
        if (!settled && program != null) {
            say("the MPI program " + PmiProtocolException.printable(program)
                    + " never reached jrun, so if it called MPI_Init, each copy ran alone as rank 0 of 1");
        }
    }

    private void lookAfter(long millis) {
        timer = settled || millis > LAST_LOOK_MILLIS ? null : loop.after(millis, () -> look(millis));
    }

    /** Reading a process's memory map waits for any page that it is loading from a file server. */
    private void look(long waited) {
        worker.run(
                () -> processes.living().stream()
                        .filter(SingletonWatch::isCutOff)
                        .toList(),
                cutOff -> {
                    if (!settled && !cutOff.get().isEmpty()) {
                        say("the MPI program " + JobProcesses.names(cutOff.get())
                                + " never reached jrun, so each copy runs alone as rank 0 of 1");
                    }
                    lookAfter(2 * waited);
                });
    }

    /** A process that is exiting shows no variables either, so MPI has to be there before and after. */
    private static boolean isCutOff(ProcessStat process) {
        return process.variables().stream().noneMatch(SingletonWatch::leadsToJrun)
                && process.hasMpi()
                && process.variables().stream().noneMatch(SingletonWatch::leadsToJrun)
                && process.hasMpi();
    }

    private static boolean leadsToJrun(String variable) {
        return variable.startsWith("PMI_RANK=") || variable.startsWith("PMIX_RANK=");
    }

    private void say(String finding) {
        stop();
        notify.accept(finding + CAUSE);
    }
}
