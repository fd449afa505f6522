package jrun.bootstrap.shell;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.function.Function;
import jrun.model.hosts.LoginFailure;

/**
 * {@link RemoteCommand} while it runs on a host, whether sshj, ssh or srun has started it.
 *
 * @param ports those of the SSH connection, local first, or zeros if another process holds it
 */
public record RemoteShell(
        OutputStream stdin,
        InputStream stdout,
        InputStream stderr,
        int[] ports,
        Function<String, LoginFailure> explainer,
        Runnable onAbort,
        Runnable onClose) {
    /** Runs through a local process. {@code stop} makes that end, and does not block. */
    public static RemoteShell of(PipedProcess process, Function<String, LoginFailure> explainer, Runnable stop) {
        return new RemoteShell(
                process.stdin(), process.stdout(), process.stderr(), new int[2], explainer, stop, process::close);
    }

    /** Why the command ended before its agent checked in. Call it when both output streams have ended. */
    public LoginFailure explain(String printed) {
        return explainer.apply(printed);
    }

    /** Drops the connection, so that reads end. Any thread may call it, more than once. */
    public void abort() {
        onAbort.run();
    }

    /** Releases what is left, once both output streams have ended. */
    public void close() {
        onClose.run();
    }
}
