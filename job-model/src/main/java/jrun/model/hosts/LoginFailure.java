package jrun.model.hosts;

/** Why a host has no agent. */
public final class LoginFailure extends Exception {
    private static final long serialVersionUID = 1;

    /** Hosts with one cause are reported together. */
    public enum Cause {
        UNKNOWN_HOST("unknown host: the name does not resolve", "Check the spelling, /etc/hosts and DNS."),
        REFUSED("the SSH connection was refused", "Check that sshd is running there, on that port."),
        UNREACHABLE("unreachable: no route to the host", "Check that the host is up and on the network."),
        TIMED_OUT(
                "the SSH connection timed out",
                "Check that the host is up and that no firewall drops SSH, or raise --connect-timeout."),
        RESET("sshd reset the connection each time", "Check sshd's log there, and its MaxStartups."),
        DENIED(
                "login denied",
                "`ssh HOST true` has to work without a prompt: add your public key to ~/.ssh/authorized_keys there."),
        KEY_UNKNOWN("the host key is unknown", "Log in once with `ssh HOST`, check the key and accept it."),
        KEY_CHANGED(
                "the host key has changed",
                "If the host was reinstalled, remove that line. If not, someone may be posing as it."),
        KEY_REVOKED("the host key is revoked", "Ask the administrator to give the host a new key."),
        SSH_FAILED("ssh failed", "Try `ssh HOST true`."),
        NOT_ALLOCATED(
                "srun cannot start an agent outside a Slurm allocation",
                "Run jrun under sbatch or salloc, on that job's nodes, or use --launcher ssh."),
        SRUN_FAILED("srun failed", "Check the job with `squeue` and its nodes with `sinfo -N`, or use --launcher ssh."),
        STEP_LATE(
                "Slurm did not start the job step before the connect timeout",
                "Look at `squeue --steps` and `sinfo -N -n HOST`, or raise --connect-timeout."),
        NEEDS_OWN_STEP(
                "the agent is missing or cannot call back by TCP, and there was no time to work round that",
                "Raise --connect-timeout."),
        OTHER_ARCHITECTURE(
                "this jrun is built for another kind of machine",
                "Install a jrun built for those hosts there, at the same path as on the launching host."),
        COPY_FAILED(
                "jrun is not installed there, and could not be copied",
                "Remove the cause, or install jrun there at the same path as on the launching host."),
        AGENT_FAILED(
                "the agent could not start",
                "Where a host has jrun at the launching host's path, it has to be the same build."),
        AGENT_SILENT(
                "logged in, but the agent did not check in before the connect timeout",
                "Look for a hang in the shell's start-up files or a stuck file system, or raise --connect-timeout."),
        NO_PORT("jrun cannot listen for agents", "Check --iface and --port.");

        private final String description;
        private final String remedy;

        Cause(String description, String remedy) {
            this.description = description;
            this.remedy = remedy;
        }

        public String description() {
            return description;
        }

        public String remedy() {
            return remedy;
        }

        /** Whether to retry: the host may be booting, or its sshd may have too many logins under way. */
        public boolean mayPass() {
            return this == REFUSED || this == RESET || this == UNREACHABLE || this == NEEDS_OWN_STEP;
        }
    }

    private final Cause kind;

    /** {@code detail} may be empty. It omits the host's name, so that hosts that fail alike share a line. */
    public LoginFailure(Cause kind, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
    }

    public Cause kind() {
        return kind;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }

    public static LoginFailure agentFailed(String status, String printed) {
        if (printed.contains("runtime/bin/java") && printed.contains("Exec format error")) {
            return new LoginFailure(Cause.OTHER_ARCHITECTURE, "its Java runtime cannot run there: Exec format error");
        }
        return new LoginFailure(
                Cause.AGENT_FAILED, printed.isBlank() ? status + ", and printed nothing" : printed.strip());
    }
}
