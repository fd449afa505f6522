package jrun.model.lifecycle;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.request.JobRequest;
import jrun.protocol.Topology;
import org.jspecify.annotations.Nullable;

/** The agents that a job has been given, and what it knows of their nodes. */
final class HostRoster {
    final Map<Host, Agent> agents = new HashMap<>();
    final Map<Host, LoginFailure> failures = new LinkedHashMap<>();

    /** By agent. Only a job that binds its ranks asks for them. */
    final Map<Integer, Topology> topologies = new HashMap<>();

    /** Hosts whose agent has been asked for its topology, and has not answered. */
    final Set<Host> surveying = new HashSet<>();

    /** The first host of the world that is on a lost agent, if the world has not yet been divided among its nodes. */
    @Nullable
    Host hostOn(int agent, World world) {
        for (JobRequest.Rank rank : world.placement) {
            Host host = rank.slot().host();
            Agent placed = agents.get(host);
            // A host that is still being logged in to gets a new agent.
            if (placed != null
                    && placed.number() == agent
                    && (!world.awaitedHosts.contains(host) || surveying.contains(host))) {
                return host;
            }
        }
        return null;
    }
}
