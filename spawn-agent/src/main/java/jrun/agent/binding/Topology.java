package jrun.agent.binding;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The cores, sockets and NUMA nodes in sysfs, each cut down to the processors that the job may use. */
public final class Topology {
    private final Path system;
    private final BitSet allowed;

    Topology(Path root, BitSet allowed) {
        this.system = root.resolve("sys/devices/system");
        this.allowed = allowed;
    }

    /** The processors that this process may run on. */
    public static BitSet ownCpus() throws IOException {
        String key = "Cpus_allowed_list:";
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(key)) {
                return parseList(line.substring(key.length()));
            }
        }
        throw new IOException("/proc/self/status lacks " + key);
    }

    /** In socket order: many machines number their processors alternately across sockets. */
    List<BitSet> cores() throws IOException {
        var cores = new ArrayList<BitSet>();
        for (BitSet socket : sockets()) {
            cores.addAll(group(socket, "thread_siblings_list"));
        }
        return cores;
    }

    List<BitSet> sockets() throws IOException {
        // The older name of package_cpus_list, which only kernels from 5.3 have.
        return group(allowed, "core_siblings_list");
    }

    List<BitSet> numaNodes() throws IOException {
        Path online = system.resolve("node/online");
        if (!Files.exists(online)) {
            return List.of(allowed); // A kernel built without NUMA.
        }
        var nodes = new ArrayList<BitSet>();
        for (int node : parseList(Files.readString(online)).stream().toArray()) {
            BitSet cpus = parseList(Files.readString(system.resolve("node/node" + node + "/cpulist")));
            cpus.and(allowed);
            if (!cpus.isEmpty()) {
                nodes.add(cpus);
            }
        }
        return nodes;
    }

    private List<BitSet> group(BitSet cpus, String siblingsFile) throws IOException {
        var groups = new ArrayList<BitSet>();
        var left = (BitSet) cpus.clone();
        left.and(parseList(Files.readString(system.resolve("cpu/online"))));
        while (!left.isEmpty()) {
            int cpu = left.nextSetBit(0);
            BitSet group = parseList(Files.readString(system.resolve("cpu/cpu" + cpu + "/topology/" + siblingsFile)));
            group.set(cpu);
            group.and(left);
            left.andNot(group);
            groups.add(group);
        }
        return groups;
    }

    /** Reads the kernel's {@code 0-3,8}. */
    static BitSet parseList(String list) {
        var set = new BitSet();
        for (String run : list.strip().split(",", -1)) {
            if (!run.isEmpty()) {
                String[] ends = run.split("-", -1);
                set.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
            }
        }
        return set;
    }
}
