package jrun.model.lifecycle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.request.JobRequest;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.Layout;
import jrun.protocol.Phase;
import org.jspecify.annotations.Nullable;

/** One MPI_COMM_WORLD: the ranks that the user asked for, or those of one MPI_Comm_spawn. */
final class World {
    final int number;
    final int index;
    final String name;
    final List<JobRequest.Program> programs;
    final List<JobRequest.Rank> placement;
    final @Nullable SpawnRequest spawn;
    final RankView[] ranks;
    final Set<Host> awaitedHosts = new LinkedHashSet<>();
    final List<NodeAssignment> parts = new ArrayList<>();

    /** How many parts have answered Prepare, have started their ranks, and are done. */
    int answered;

    int started;
    int done;

    private final Map<Integer, NodeAssignment> partOfAgent = new HashMap<>();
    private @Nullable RankView furthest;
    private @Nullable RankView earliestLeaver;

    World(
            int number,
            int index,
            String name,
            List<JobRequest.Program> programs,
            List<JobRequest.Rank> placement,
            @Nullable SpawnRequest spawn,
            long now) {
        this.number = number;
        this.index = index;
        this.name = name;
        this.programs = programs;
        this.placement = placement;
        this.spawn = spawn;
        ranks = new RankView[placement.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            Host host = placement.get(rank).slot().host();
            awaitedHosts.add(host);
            ranks[rank] = new RankView(index, rank, host.name(), -1, 0, Phase.PLACED, 0, false, now, null);
        }
    }

    /** Groups the ranks by machine, so that two names for one are one node with one agent. */
    Layout divide(Map<Host, Agent> agents, long now) {
        var byMachine = new LinkedHashMap<String, NodeAssignment>();
        var nodeNames = new ArrayList<String>();
        var takenNames = new HashSet<String>();
        var programSizes = new ArrayList<Integer>();
        programs.forEach(program -> programSizes.add(0));
        int[] nodeOfRank = new int[ranks.length];
        for (int rank = 0; rank < ranks.length; rank++) {
            JobRequest.Rank placed = placement.get(rank);
            Agent agent = Objects.requireNonNull(agents.get(placed.slot().host()));
            NodeAssignment part = byMachine.get(agent.machine());
            if (part == null) {
                part = new NodeAssignment(parts.size(), ranks[rank].host(), agent);
                parts.add(part);
                byMachine.put(agent.machine(), part);
                partOfAgent.put(agent.number(), part);
                // Libraries take ranks with one host name for neighbours, so cloned nodes need telling apart.
                nodeNames.add(takenNames.add(agent.hostName()) ? agent.hostName() : agent.hostName() + "-" + part.node);
            }
            part.ranks.add(rank);
            nodeOfRank[rank] = part.node;
            programSizes.set(placed.program(), programSizes.get(placed.program()) + 1);
            ranks[rank] = ranks[rank].onAgent(part.agent.number(), now);
        }
        return Layout.of(nodeNames, nodeOfRank, programSizes);
    }

    @Nullable
    NodeAssignment partOf(int agent) {
        return partOfAgent.get(agent);
    }

    /** Until the world is divided, its ranks do not know which of their hosts have checked in. */
    Snapshot.Ranks table(Map<Host, Agent> agents, long since) {
        var rows = new ArrayList<>(List.of(ranks));
        for (int rank = 0; parts.isEmpty() && rank < rows.size(); rank++) {
            Agent agent = agents.get(placement.get(rank).slot().host());
            if (agent != null) {
                rows.set(rank, rows.get(rank).onAgent(agent.number(), since));
            }
        }
        return new Snapshot.Ranks(number, rows);
    }

    /** The agents that have at least one such rank. */
    List<Integer> agentsWith(IntPredicate rank) {
        var agents = new ArrayList<Integer>();
        for (NodeAssignment part : parts) {
            if (part.ranks.stream().anyMatch(rank::test)) {
                agents.add(part.agent.number());
            }
        }
        return agents;
    }

    void update(RankView rank) {
        ranks[rank.rank()] = rank;
        if (furthest == null || rank.barrier() > furthest.barrier()) {
            furthest = rank;
        }
        if (rank.exit() != null && (earliestLeaver == null || rank.barrier() < earliestLeaver.barrier())) {
            earliestLeaver = rank;
        }
    }

    /** A barrier that one rank has entered and another has ended without can never complete. */
    Failure.@Nullable MissedBarrier missedBarrier() {
        return furthest != null && earliestLeaver != null && earliestLeaver.barrier() < furthest.barrier()
                ? new Failure.MissedBarrier(earliestLeaver, furthest)
                : null;
    }

    List<Integer> runningRanks() {
        var running = new ArrayList<Integer>();
        for (RankView rank : ranks) {
            if (rank.exit() == null) {
                running.add(rank.rank());
            }
        }
        return running;
    }
}
