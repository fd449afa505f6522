package jrun.bootstrap.shell;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.hosts.LoginFailure;

/** The remote command behind a process of ours, which is ssh as a rule. */
public record ProcessShell(PipedProcess process, Function<String, LoginFailure> sshErrors) implements RemoteShell {
    private static final int SSH_OWN_FAILURE = 255;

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
    public int[] ports() {
        return new int[2];
    }

    @Override
    public LoginFailure explain(String printed) {
        ExitStatus status = process.child().await();
        return status.code() == SSH_OWN_FAILURE
                ? sshErrors.apply(printed)
                : LoginFailure.agentFailed("it ended with status " + status.shellCode(), printed);
    }

    @Override
    public void abort() {
        process.child().signal(Signals.KILL);
    }

    @Override
    public void close() {
        process.close();
    }
}
