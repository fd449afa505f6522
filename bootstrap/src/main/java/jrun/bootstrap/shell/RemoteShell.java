package jrun.bootstrap.shell;

import java.io.InputStream;
import java.io.OutputStream;
import jrun.model.hosts.LoginFailure;

/** The remote command, running on a host. */
public interface RemoteShell {
    OutputStream stdin();

    InputStream stdout();

    InputStream stderr();

    /** The ports of the SSH connection, local first, or zeros if another process holds it. */
    default int[] ports() {
        return new int[2];
    }

    /** Why the command ended before its agent checked in. Call it when both output streams have ended. */
    LoginFailure explain(String printed);

    /** Drops the connection, so that reads end. Any thread may call it, more than once. */
    void abort();

    /** Releases what is left, once both output streams have ended. */
    void close();
}
