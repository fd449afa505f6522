package jrun.bootstrap.slurm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.bootstrap.shell.PipedProcess;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.linux.ExitStatus;
import jrun.linux.FileAccess;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.protocol.HostRanges;

/**
 * Runs srun to start job steps with one task on each node. The task gets all of the job's resources on its node, and
 * overlaps other steps so that it blocks none.
 */
final class Srun {
    private static final List<String> OPTIONS = List.of(
            "--job-name=jrun",
            "--ntasks-per-node=1",
            "--overlap",
            "--mem=0",
            "--cpu-bind=none",
            "--mpi=none",
            "--chdir=/",
            // What becomes of a job that loses a node is for jrun to decide.
            "--kill-on-bad-exit=0",
            "--no-kill",
            "--wait=0",
            // As much as a login gives. The caller's other variables travel with each job.
            "--export=PATH,HOME,USER,LOGNAME,SHELL,TMPDIR,KRB5CCNAME");

    /** srun reads most of Slurm's variables as options, and they describe the ranks. These find the job. */
    private static final List<String> KEPT_PREFIXES = List.of(
            "SLURM_JOB_",
            "SLURM_JOBID",
            "SLURM_CONF",
            "SLURM_CLUSTER",
            "SLURM_WORKING_CLUSTER",
            "SLURM_JWT",
            "SLURM_NETWORK",
            "SLURM_SPANK");

    /**
     * These variables describe the agents, and would make a rank take itself for one of srun's tasks.
     */
    private static final String PRELUDE = "unset SLURM_EXPORT_ENV SLURM_PROCID SLURM_LOCALID"
            + " SLURM_GTIDS SLURM_TASK_PID SLURM_NTASKS SLURM_NPROCS SLURM_NTASKS_PER_NODE SLURM_TASKS_PER_NODE"
            + " SLURM_NODEID SLURM_NNODES SLURM_STEPID SLURM_STEP_ID SLURM_STEP_NUM_TASKS SLURM_STEP_NUM_NODES SLURM_STEP_NODELIST"
            + " SLURM_STEP_TASKS_PER_NODE SLURM_STEP_LAUNCHER_PORT SLURM_SRUN_COMM_HOST SLURM_SRUN_COMM_PORT"
            + " SLURM_CPU_BIND SLURM_CPU_BIND_TYPE SLURM_CPU_BIND_LIST SLURM_CPU_BIND_VERBOSE SLURM_MEM_PER_NODE"
            + " SLURM_MPI_TYPE SLURM_LABELIO SLURM_UNBUFFEREDIO; ";

    private static final long CANCEL_MILLIS = 2000;

    private final Map<String, String> environment;
    private final String directory;

    Srun(Map<String, String> callers, String directory) {
        this.directory = directory;
        environment = new HashMap<>(callers);
        environment.keySet().removeIf(Srun::isOption);
    }

    boolean isInstalled() {
        return FileAccess.findProgram("srun", environment, directory) != null;
    }

    /** Runs a line of sh on each node. */
    PipedProcess start(Collection<String> nodes, List<String> options, String script, String... arguments)
            throws LoginFailure {
        String path = FileAccess.findProgram("srun", environment, directory);
        if (path == null) {
            throw new LoginFailure(Cause.SRUN_FAILED, "srun was not found in PATH");
        }
        var argv = new ArrayList<>(List.of(
                "srun", "--nodes=" + nodes.size(), "--ntasks=" + nodes.size(), "--nodelist=" + HostRanges.fold(nodes)));
        argv.addAll(OPTIONS);
        argv.addAll(options);
        argv.addAll(List.of("/bin/sh", "-c", PRELUDE + script, "sh"));
        argv.addAll(List.of(arguments));
        try {
            return PipedProcess.start(path, argv, environment, directory);
        } catch (SystemCallException failure) {
            throw new LoginFailure(Cause.SRUN_FAILED, "cannot run " + path + ": " + failure.reason());
        }
    }

    /** Runs the remote command in a step of one node. Its streams are its own, so they can carry a tunnel or a copy. */
    RemoteShell openOwnStep(String node) throws LoginFailure {
        // Slurm signals every process of a step, and these signals are meant for the ranks.
        PipedProcess step =
                start(List.of(node), List.of("--unbuffered"), "trap '' TERM USR1 USR2; " + RemoteCommand.LINE);
        return RemoteShell.of(step, printed -> explain(step.child().await(), printed), () -> cancel(step));
    }

    private static LoginFailure explain(ExitStatus status, String printed) {
        String agents =
                printed.lines().filter(line -> !line.startsWith("srun: ")).collect(Collectors.joining("\n"));
        return agents.isBlank() && !printed.isBlank()
                ? new LoginFailure(Cause.SRUN_FAILED, printed)
                : LoginFailure.agentFailed("it ended with status " + status.shellCode(), agents);
    }

    /** Does not block. A killed srun leaves its step running, so it first gets time to cancel that. */
    static void cancel(PipedProcess srun) {
        srun.child().signal(Signals.TERM);
        Thread.ofPlatform().daemon().name("cancel srun").start(() -> {
            try {
                Thread.sleep(CANCEL_MILLIS);
            } catch (InterruptedException noTimeToWait) {
                // It is killed at once.
            }
            srun.child().signal(Signals.KILL);
        });
    }

    private static boolean isOption(String variable) {
        return (variable.startsWith("SLURM_") || variable.startsWith("SRUN_"))
                && KEPT_PREFIXES.stream().noneMatch(variable::startsWith);
    }
}
