package jrun.coordinator.pool;

import java.util.ArrayList;
import java.util.List;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import org.jspecify.annotations.Nullable;

/** The pool's record of one agent, from the first wish for it until it is gone. */
final class AgentEntry {
    record Waiter(Host host, PoolListener user) {}

    final int number;
    final Host host;
    final List<Host> names = new ArrayList<>();
    final List<Waiter> waiters = new ArrayList<>();

    /** The branch that this agent relays for, and the one that it is reached through. */
    @Nullable
    Subtree leads;

    @Nullable
    Subtree follows;

    /** These two are set at check-in. */
    @Nullable
    Link link;

    @Nullable
    Agent agent;

    AgentEntry(int number, Host host) {
        this.number = number;
        this.host = host;
    }
}
