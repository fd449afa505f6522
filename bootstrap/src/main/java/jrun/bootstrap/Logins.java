package jrun.bootstrap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import jrun.bootstrap.shell.PipedProcess;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.bootstrap.slurm.SlurmSteps;
import jrun.bootstrap.ssh.SshConfig;
import jrun.bootstrap.ssh.SshErrors;
import jrun.bootstrap.ssh.SshjLogins;
import jrun.bootstrap.ssh.SystemSsh;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.model.request.BootstrapOptions;
import org.jspecify.annotations.Nullable;

/**
 * Starts the remote command on hosts, with one caller's keys and settings. sshj is several times cheaper than an ssh
 * process, so it is tried first wherever it would behave just as the user's ssh does. Other hosts are left to that ssh.
 * Inside a Slurm allocation, job steps take the place of both.
 */
public final class Logins {
    private final BootstrapOptions access;
    private final Duration timeout;
    private final Map<String, String> environment;
    private final SystemSsh systemSsh;
    private final SshConfig config;
    private final @Nullable SlurmSteps steps;
    private @Nullable SshjLogins sshj;
    private volatile boolean expectsStep;

    public Logins(BootstrapOptions access, Duration timeout, Map<String, String> environment, String directory) {
        this.access = access;
        this.timeout = timeout;
        this.environment = environment;
        systemSsh = new SystemSsh(access, environment, directory);
        config = new SshConfig(systemSsh);
        steps = SlurmSteps.of(access.launcher(), environment, directory);
    }

    public BootstrapOptions access() {
        return access;
    }

    /** For each host: every attempt, and its agent's check-in. */
    public Duration timeout() {
        return timeout;
    }

    /**
     * Names the hosts that are about to be opened, so that one job step can cover them all. It does not block.
     * {@code onSignal} hears, on any thread, of each signal that Slurm sends to that step.
     */
    public void expect(List<Host> hosts, IntConsumer onSignal) {
        if (steps != null) {
            steps.expect(hosts, onSignal);
            expectsStep = hosts.stream().anyMatch(steps::covers);
        }
    }

    /** Whether the hosts last expected start together, so that holding some back or relaying would gain nothing. */
    public boolean startsAllAtOnce() {
        return expectsStep || access.launcher() == BootstrapOptions.Launcher.SRUN;
    }

    /** Whether the host's agent starts in a Slurm job step, even if the host is this machine. */
    public boolean isInStep(Host host) {
        return steps != null && steps.covers(host);
    }

    /** Whether Slurm runs the caller's batch script on that host, which is therefore this machine. */
    public boolean isBatchNode(Host host) {
        return steps != null && steps.isBatchNode(host);
    }

    /** Makes one attempt, which blocks. Many threads may do so at once. */
    public RemoteShell open(Host host, int timeoutMillis) throws LoginFailure {
        boolean auto = access.launcher() == BootstrapOptions.Launcher.AUTO;
        if (steps != null && (!auto || steps.covers(host))) {
            return steps.open(host);
        }
        if (access.launcher() == BootstrapOptions.Launcher.SSHJ || (auto && suitsSshj(host))) {
            try {
                return sshj().open(host, timeoutMillis);
            } catch (LoginFailure failure) {
                // ssh has more ways to log in and more algorithms. About the network it knows no better.
                Cause kind = failure.kind();
                boolean sshMayDoBetter = kind == Cause.DENIED || kind == Cause.KEY_UNKNOWN || kind == Cause.SSH_FAILED;
                if (!auto || !sshMayDoBetter || !systemSsh.isInstalled()) {
                    throw failure;
                }
            }
        }
        return systemSsh.open(host, timeoutMillis, config.acceptsChangedKeys(host));
    }

    /** Runs the remote command on this machine, with no login. */
    public RemoteShell openHere() {
        return SystemSsh.shellOf(
                PipedProcess.start("/bin/sh", List.of("sh", "-c", RemoteCommand.LINE), environment, "/"),
                SshErrors::explain);
    }

    private boolean suitsSshj(Host host) {
        return access.sshCommand().isEmpty() && access.sshOptions().isEmpty() && config.leavesAlone(host);
    }

    private synchronized SshjLogins sshj() {
        if (sshj == null) {
            sshj = new SshjLogins(environment.get("SSH_AUTH_SOCK"));
        }
        return sshj;
    }
}
