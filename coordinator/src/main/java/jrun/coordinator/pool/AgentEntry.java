package jrun.coordinator.pool;

import java.util.ArrayList;
import java.util.List;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;

/** The pool's record of one agent, from the first request for its host until it is gone. */
final class AgentEntry {
    /** An agent goes from Starting to Direct, or from Delegated to Relayed, or from Delegated to Starting. */
    sealed interface State {}

    /** This process is starting it. */
    record Starting() implements State {}

    /** A relay is to start it. */
    record Delegated(Subtree subtree) implements State {}

    /** It has checked in. */
    sealed interface Up extends State {
        Agent agent();
    }

    record Direct(Agent agent, Link link) implements Up {}

    record Relayed(Agent agent, Subtree subtree) implements Up {}

    record Waiter(Host host, PoolListener user) {}

    final int number;
    final Host host;
    /** All that users have called its machine. Only the launching host's agent has more than one name. */
    final List<Host> names = new ArrayList<>();

    final List<Waiter> waiters = new ArrayList<>();
    State state = new Starting();

    AgentEntry(int number, Host host) {
        this.number = number;
        this.host = host;
    }
}
