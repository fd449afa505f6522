package jrun.bootstrap.ssh;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.connection.channel.direct.Session;
import org.jspecify.annotations.Nullable;

/** Logs in with the sshj library, without starting a process. Key files and known_hosts are read once for all hosts. */
public final class SshjLogins {
    private final KnownHosts knownHosts;
    private final UserKeys keys;

    public SshjLogins(@Nullable String agentSocket) {
        // Like ssh, this takes the home directory from the password database and not from HOME.
        String directory = System.getProperty("user.home") + "/.ssh";
        Objects.requireNonNull(ModernAlgorithms.CONFIG, "set up before any key is read");
        knownHosts = new KnownHosts(List.of(
                directory + "/known_hosts",
                directory + "/known_hosts2",
                "/etc/ssh/ssh_known_hosts",
                "/etc/ssh/ssh_known_hosts2"));
        keys = new UserKeys(directory, agentSocket);
    }

    public RemoteShell open(Host host, int timeoutMillis) throws LoginFailure {
        int port = host.port() == 0 ? 22 : host.port();
        var check = new HostKeyCheck(knownHosts.of(host.name(), port));
        Socket socket = connect(host.name(), port, timeoutMillis);
        var client = new SSHClient(ModernAlgorithms.CONFIG);
        client.addHostKeyVerifier(check);
        client.setSocketFactory(new ConnectedSocket(socket));
        client.setTimeout(timeoutMillis);
        client.getTransport().setTimeoutMs(timeoutMillis);
        client.getConnection().setTimeoutMs(timeoutMillis);
        boolean opened = false;
        try {
            client.connect(host.name(), port);
            keys.authenticate(client, Objects.requireNonNullElse(host.user(), System.getProperty("user.name")));
            socket.setSoTimeout(0);
            Session.Command command = client.startSession().exec(RemoteCommand.LINE);
            opened = true;
            return new RemoteShell(
                    command.getOutputStream(),
                    command.getInputStream(),
                    command.getErrorStream(),
                    new int[] {socket.getLocalPort(), socket.getPort()},
                    printed -> explainEnd(command, printed),
                    () -> drop(socket),
                    () -> drop(socket));
        } catch (IOException | RuntimeException failure) {
            LoginFailure untrusted = check.failure();
            throw untrusted == null ? explain(failure) : untrusted;
        } finally {
            if (!opened) {
                drop(socket);
            }
        }
    }

    /** Tries each of the name's addresses, as ssh does and sshj does not. */
    private static Socket connect(String name, int port, int timeoutMillis) throws LoginFailure {
        InetAddress[] addresses;
        try {
            addresses = InetAddress.getAllByName(name);
        } catch (UnknownHostException unknown) {
            throw new LoginFailure(Cause.UNKNOWN_HOST, "");
        }
        LoginFailure first = null;
        for (InetAddress address : addresses) {
            var socket = new Socket(Proxy.NO_PROXY);
            try {
                socket.setTcpNoDelay(true);
                socket.connect(new InetSocketAddress(address, port), Math.ceilDiv(timeoutMillis, addresses.length));
                return socket;
            } catch (IOException failure) {
                drop(socket);
                first = first == null ? explain(failure) : first;
            }
        }
        throw Objects.requireNonNull(first);
    }

    private static LoginFailure explain(Exception failure) {
        String text = String.valueOf(failure.getMessage());
        Cause cause = SshErrors.networkCause(text);
        if (text.contains("identification exchange") || text.contains("Broken")) {
            cause = Cause.RESET;
        } else if (text.startsWith("Timeout expired")) {
            cause = Cause.TIMED_OUT;
        }
        return new LoginFailure(cause, cause == Cause.SSH_FAILED ? text : "");
    }

    /** Closing the socket ends sshj's threads and streams. Its own disconnect can block on a host that is gone. */
    private static void drop(Socket socket) {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // There is nothing left to release.
        }
    }

    private static LoginFailure explainEnd(Session.Command command, String printed) {
        try {
            command.join(1, TimeUnit.SECONDS);
        } catch (IOException noStatus) {
            // Reported below.
        }
        Integer status = command.getExitStatus();
        return LoginFailure.agentFailed(status == null ? "it was killed" : "it ended with status " + status, printed);
    }
}
