package jrun.bootstrap.slurm;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;
import jrun.bootstrap.shell.PipedProcess;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;

/** The remote command in a job step of one node. Its streams are its own, so they can carry a tunnel or a copy. */
record OwnStep(PipedProcess srun) implements RemoteShell {
    static OwnStep start(Srun srun, String node) throws LoginFailure {
        // Slurm signals every process of a step, and these signals are meant for the ranks.
        return new OwnStep(
                srun.start(List.of(node), List.of("--unbuffered"), "trap '' TERM USR1 USR2; " + RemoteCommand.LINE));
    }

    @Override
    public OutputStream stdin() {
        return srun.stdin();
    }

    @Override
    public InputStream stdout() {
        return srun.stdout();
    }

    @Override
    public InputStream stderr() {
        return srun.stderr();
    }

    @Override
    public int[] ports() {
        return new int[2];
    }

    @Override
    public LoginFailure explain(String printed) {
        String status = "it ended with status " + srun.child().await().shellCode();
        String agents =
                printed.lines().filter(line -> !line.startsWith("srun: ")).collect(Collectors.joining("\n"));
        return agents.isBlank() && !printed.isBlank()
                ? new LoginFailure(Cause.SRUN_FAILED, printed)
                : LoginFailure.agentFailed(status, agents);
    }

    @Override
    public void abort() {
        Srun.cancel(srun);
    }

    @Override
    public void close() {
        srun.close();
    }
}
