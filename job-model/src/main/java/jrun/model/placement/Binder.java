package jrun.model.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.model.text.UsageException;
import jrun.protocol.Binding;
import jrun.protocol.HostRanges;
import jrun.protocol.Topology;

/** Gives each rank of a node its processors and GPUs. A launch and {@code -show} both call it. */
public final class Binder {
    /** MVAPICH and Open MPI pin ranks in MPI_Init, and a nested Intel mpirun would, which would undo the binding. */
    public static final Map<String, String> ALREADY_BOUND = Map.of(
            "MV2_ENABLE_AFFINITY", "0",
            "MVP_ENABLE_AFFINITY", "0",
            "I_MPI_PIN", "0",
            "OMPI_MCA_orte_bound_at_launch", "1");

    private Binder() {}

    /**
     * Gives one share for each of the node's ranks, in order, or throws {@link UsageException} if they do not fit.
     *
     * @param environment the ranks' environment, which says what GPUs they can see
     */
    public static List<Share> divide(Binding binding, int ranks, Topology topology, Map<String, String> environment) {
        List<List<Integer>> cpus =
                switch (binding.unit()) {
                    case NONE -> List.of();
                    case CORE -> cores(topology.cores(), ranks, binding.cpusPerRank());
                    case SOCKET -> domains(topology.sockets(), ranks);
                    case NUMA -> domains(topology.numaNodes(), ranks);
                };
        List<Map<String, String>> devices = new Gpus(topology, environment).divide(ranks, binding.gpusPerRank());
        var shares = new ArrayList<Share>();
        for (int rank = 0; rank < ranks; rank++) {
            var variables = new TreeMap<>(devices.get(rank));
            if (!cpus.isEmpty()) {
                variables.putAll(ALREADY_BOUND);
            }
            shares.add(new Share(cpus.isEmpty() ? null : cpus.get(rank), variables));
        }
        return shares;
    }

    /** Neighbouring ranks talk most, so they share a domain. */
    private static List<List<Integer>> domains(List<List<Integer>> domains, int ranks) {
        var cpus = new ArrayList<List<Integer>>();
        for (long rank = 0; rank < ranks; rank++) {
            cpus.add(domains.get((int) (rank * domains.size() / ranks)));
        }
        return cpus;
    }

    private static List<List<Integer>> cores(List<List<Integer>> cores, int ranks, int each) {
        long needed = (long) ranks * each;
        if (needed > cores.size()) {
            throw new UsageException("binding needs " + needed + " cores (" + each + " a rank), but CPUs "
                    + HostRanges.numbers(joined(cores)) + ", which the job may use, make "
                    + cores.size() + "; run fewer ranks on the node, or bind them to a socket or not at all");
        }
        var cpus = new ArrayList<List<Integer>>();
        for (int rank = 0; rank < ranks; rank++) {
            cpus.add(joined(cores.subList(rank * each, (rank + 1) * each)));
        }
        return cpus;
    }

    private static List<Integer> joined(List<List<Integer>> cores) {
        return cores.stream().flatMap(List::stream).sorted().toList();
    }
}
