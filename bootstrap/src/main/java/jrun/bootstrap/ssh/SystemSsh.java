package jrun.bootstrap.ssh;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jrun.bootstrap.shell.PipedProcess;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.linux.ExitStatus;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.wire.Liveness;
import org.jspecify.annotations.Nullable;

/** Logs in by running the user's ssh. */
public final class SystemSsh {
    private static final int SSH_OWN_FAILURE = 255;

    private final BootstrapOptions access;
    private final List<String> command;
    private final Map<String, String> environment;
    private final String directory;

    public SystemSsh(BootstrapOptions access, Map<String, String> callerEnvironment, String directory) {
        this.access = access;
        this.directory = directory;
        command = access.sshCommand().isEmpty() ? List.of("ssh") : access.sshCommand();
        environment = new HashMap<>(callerEnvironment);
        // BatchMode does not reach the ssh that ProxyJump starts.
        environment.put("SSH_ASKPASS_REQUIRE", "never");
    }

    public boolean isInstalled() {
        return path() != null;
    }

    /** What {@code ssh -G} prints for the host; nothing if the command is not OpenSSH's, or fails. */
    List<String> settings(Host host, List<String> options) {
        if (!("/" + command.getFirst()).endsWith("/ssh")) {
            return List.of();
        }
        var first = new ArrayList<>(options);
        first.add("-G");
        try {
            PipedProcess ssh = start(first, host, List.of(), "true");
            try {
                return OsText.decode(ssh.stdout().readAllBytes()).lines().toList();
            } finally {
                ssh.close();
            }
        } catch (LoginFailure | IOException leftToTheLogin) {
            return List.of();
        }
    }

    public RemoteShell open(Host host, int timeoutMillis, boolean acceptsChangedKeys) throws LoginFailure {
        // ssh keeps the first value of an option: these win over the user's, and the defaults after them do not.
        var first = new ArrayList<>(List.of("-T", "-oBatchMode=yes", "-oLogLevel=INFO"));
        if (acceptsChangedKeys) {
            first.add("-oStrictHostKeyChecking=accept-new");
        }
        // Where ssh carries an agent's messages, it is ssh that notices a lost host.
        long lostAfterMillis = Liveness.retriedWithinMillis(access.lostTimeout().toMillis());
        List<String> defaults = List.of(
                "-oConnectTimeout=" + (timeoutMillis / 1000 + 1),
                "-oServerAliveInterval=" + Math.ceilDiv(lostAfterMillis, 10_000),
                "-oServerAliveCountMax=10");
        return shellOf(start(first, host, defaults, RemoteCommand.LINE), printed -> explain(host, printed));
    }

    /** {@code sshErrors} explains what was printed when the failure was ssh's own, and not the command's. */
    public static RemoteShell shellOf(PipedProcess ssh, Function<String, LoginFailure> sshErrors) {
        Function<String, LoginFailure> explainer = printed -> {
            ExitStatus status = ssh.child().await();
            return status.code() == SSH_OWN_FAILURE
                    ? sshErrors.apply(printed)
                    : LoginFailure.agentFailed("it ended with status " + status.shellCode(), printed);
        };
        return RemoteShell.of(ssh, explainer, () -> ssh.child().signal(Signals.KILL));
    }

    /** ssh does not say where a key is revoked, so its files are searched. */
    private LoginFailure explain(Host host, String printed) {
        LoginFailure failure = SshErrors.explain(printed);
        if (failure.kind() != Cause.KEY_REVOKED) {
            return failure;
        }
        var settings = new HashMap<String, String>();
        for (String line : settings(host, List.of())) {
            String[] words = line.split(" ", 2);
            settings.put(words[0], words[words.length - 1]);
        }
        String files = settings.getOrDefault("userknownhostsfile", "") + " "
                + settings.getOrDefault("globalknownhostsfile", "");
        String name = settings.getOrDefault("hostkeyalias", settings.getOrDefault("hostname", host.name()));
        int port = settings.containsKey("hostkeyalias") ? 22 : Integer.parseInt(settings.getOrDefault("port", "22"));
        List<String> places =
                new KnownHosts(List.of(files.split(" ", -1))).of(name, port).places(KnownHosts.REVOKED);
        return places.isEmpty()
                ? failure
                : new LoginFailure(Cause.KEY_REVOKED, "it is revoked at " + String.join(" or ", places));
    }

    private PipedProcess start(List<String> first, Host host, List<String> defaults, String remote)
            throws LoginFailure {
        var argv = new ArrayList<>(command);
        // Ahead of the command's own options too, unless those are a wrapper's.
        argv.addAll(("/" + command.getFirst()).endsWith("/ssh") ? 1 : argv.size(), first);
        if (host.user() != null) {
            argv.addAll(List.of("-l", host.user()));
        }
        if (host.port() != 0) {
            argv.addAll(List.of("-p", Integer.toString(host.port())));
        }
        access.sshOptions().forEach(option -> argv.addAll(List.of("-o", option)));
        argv.addAll(defaults);
        argv.addAll(List.of("--", host.name(), remote));
        String path = path();
        if (path == null) {
            throw new LoginFailure(Cause.SSH_FAILED, command.getFirst() + " was not found on the launching host");
        }
        try {
            return PipedProcess.start(path, argv, environment, directory);
        } catch (SystemCallException failure) {
            throw new LoginFailure(Cause.SSH_FAILED, "cannot run " + path + ": " + failure.reason());
        }
    }

    private @Nullable String path() {
        return FileAccess.findProgram(command.getFirst(), environment, directory);
    }
}
