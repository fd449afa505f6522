package jrun.agent.binding;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.protocol.Binding;
import jrun.protocol.HostRanges;

/** Works out each local rank's processors and GPUs. */
public final class Binder {
    /** MVAPICH and Open MPI pin ranks in MPI_Init, and a nested Intel mpirun would, which would undo the binding. */
    public static final Map<String, String> ALREADY_BOUND = Map.of(
            "MV2_ENABLE_AFFINITY", "0",
            "MVP_ENABLE_AFFINITY", "0",
            "I_MPI_PIN", "0",
            "OMPI_MCA_orte_bound_at_launch", "1");

    private Binder() {}

    /**
     * Gives one share for each local rank, in order.
     *
     * @param environment the ranks' environment, which says what GPUs they can see
     * @throws IllegalArgumentException if this node cannot meet the request, with a message for the user
     */
    public static List<Share> divide(
            Binding binding, int localRanks, BitSet allowedCpus, Map<String, String> environment) {
        return divide(Path.of("/"), binding, localRanks, allowedCpus, environment);
    }

    static List<Share> divide(
            Path root, Binding binding, int localRanks, BitSet allowedCpus, Map<String, String> environment) {
        try {
            List<BitSet> cpus = cpus(new Topology(root, allowedCpus), binding, localRanks, allowedCpus);
            var gpus = new Gpus(root, environment);
            List<Map<String, String>> devices = gpus.divide(localRanks, binding.gpusPerRank());
            var shares = new ArrayList<Share>();
            for (int rank = 0; rank < localRanks; rank++) {
                var variables = new TreeMap<>(devices.get(rank));
                if (!cpus.isEmpty()) {
                    variables.putAll(ALREADY_BOUND);
                }
                shares.add(new Share(cpus.isEmpty() ? null : cpus.get(rank), variables));
            }
            return shares;
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "cannot read the node's topology from " + e.getMessage() + "; run without binding", e);
        }
    }

    private static List<BitSet> cpus(Topology topology, Binding binding, int ranks, BitSet allowed) throws IOException {
        Binding.Unit unit = binding.unit();
        if (unit == Binding.Unit.NONE) {
            return List.of();
        }
        if (unit == Binding.Unit.CORE) {
            return cores(topology.cores(), ranks, binding.cpusPerRank(), allowed);
        }
        // Neighbouring ranks talk most, so they share a domain.
        List<BitSet> domains = unit == Binding.Unit.SOCKET ? topology.sockets() : topology.numaNodes();
        var cpus = new ArrayList<BitSet>();
        for (long rank = 0; rank < ranks; rank++) {
            cpus.add(domains.get((int) (rank * domains.size() / ranks)));
        }
        return cpus;
    }

    private static List<BitSet> cores(List<BitSet> cores, int ranks, int each, BitSet allowed) {
        long needed = (long) ranks * each;
        if (needed > cores.size()) {
            throw new IllegalArgumentException("binding needs " + needed + " cores (" + each + " a rank), but CPUs "
                    + HostRanges.numbers(allowed.stream().boxed().toList()) + ", which the job may use, make "
                    + cores.size() + "; run fewer ranks on the node, or bind them to a socket or not at all");
        }
        var cpus = new ArrayList<BitSet>();
        for (int rank = 0; rank < ranks; rank++) {
            var own = new BitSet();
            cores.subList(rank * each, (rank + 1) * each).forEach(own::or);
            cpus.add(own);
        }
        return cpus;
    }
}
