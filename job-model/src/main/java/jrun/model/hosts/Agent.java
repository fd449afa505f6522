package jrun.model.hosts;

/**
 * An agent that has checked in.
 *
 * @param machine equal for agents whose ranks could share memory
 * @param hostName what the machine calls itself
 */
public record Agent(int number, String machine, String hostName, int pid, Route route) {
    /** How the coordinator's messages reach an agent. */
    public sealed interface Route {
        /** As reports print it. */
        default String text() {
            if (this instanceof Relayed(String relay)) {
                return "through " + relay;
            }
            return this instanceof Tcp ? "by TCP" : this instanceof Ssh ? "over SSH" : "inside jrun";
        }

        record InProcess() implements Route {}

        record Tcp() implements Route {}

        /** Over its login's stdin and stdout, because it could not call back by TCP. */
        record Ssh() implements Route {}

        /** Through the agent on the host named {@code relay}. */
        record Relayed(String relay) implements Route {}
    }

    /** Whether it runs inside the coordinator's process. */
    public boolean local() {
        return route instanceof Route.InProcess;
    }
}
