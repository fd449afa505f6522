package jrun.bootstrap.shell;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.BiFunction;
import java.util.function.Function;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.hosts.LoginFailure;

/**
 * The remote command, run through a local process such as ssh or srun.
 *
 * @param explainer turns the process's exit status and what it printed into a failure
 * @param stop makes the process end, without blocking
 */
public record ProcessShell(PipedProcess process, BiFunction<ExitStatus, String, LoginFailure> explainer, Runnable stop)
        implements RemoteShell {
    private static final int SSH_OWN_FAILURE = 255;

    /** {@code sshErrors} explains what ssh printed when the failure was its own, and not the command's. */
    public static ProcessShell ofSsh(PipedProcess ssh, Function<String, LoginFailure> sshErrors) {
        return new ProcessShell(
                ssh,
                (status, printed) -> status.code() == SSH_OWN_FAILURE
                        ? sshErrors.apply(printed)
                        : LoginFailure.agentFailed("it ended with status " + status.shellCode(), printed),
                () -> ssh.child().signal(Signals.KILL));
    }

    @Override
    public OutputStream stdin() {
        return process.stdin();
    }

    @Override
    public InputStream stdout() {
        return process.stdout();
    }

    @Override
    public InputStream stderr() {
        return process.stderr();
    }

    @Override
    public LoginFailure explain(String printed) {
        return explainer.apply(process.child().await(), printed);
    }

    @Override
    public void abort() {
        stop.run();
    }

    @Override
    public void close() {
        process.close();
    }
}
