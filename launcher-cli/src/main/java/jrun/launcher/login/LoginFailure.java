package jrun.launcher.login;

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
        AGENT_FAILED(
                "the agent could not start",
                "Every host needs this build of jrun, at the same path as on the launching host."),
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

        /** A host that is booting, or an sshd with too many logins under way, soon does better. */
        public boolean mayPass() {
            return this == REFUSED || this == RESET || this == UNREACHABLE;
        }
    }

    private final Cause kind;

    /** {@code detail} may be empty. It leaves out the host's name where it can, so that equal details fold. */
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

    static LoginFailure agentFailed(String status, String printed) {
        return new LoginFailure(
                Cause.AGENT_FAILED, printed.isBlank() ? status + ", and printed nothing" : printed.strip());
    }
}
