package jrun.agent.inspect;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.linux.Proc;
import jrun.protocol.Topology;

/** Reads a node's {@link Topology} from sysfs. */
public final class TopologyReader {
    private final Path root;
    private final Path system;
    private final BitSet allowed;

    private TopologyReader(Path root, BitSet allowed) {
        this.system = root.resolve("sys/devices/system");
        this.allowed = allowed;
        this.root = root;
    }

    public static Topology ofThisMachine(Map<String, String> login) throws IOException {
        return read(Path.of("/"), Proc.field(Proc.text("/proc/self/status"), "Cpus_allowed_list:"), login);
    }

    /** {@code allowed} is in the kernel's form: {@code 0-3,8}. */
    public static Topology read(Path root, String allowed, Map<String, String> login) throws IOException {
        var reader = new TopologyReader(root, parseList(allowed));
        var variables = new TreeMap<>(login);
        variables.keySet().retainAll(Topology.GPU_VARIABLES);
        return new Topology(
                numbers(reader.cores()),
                numbers(reader.sockets()),
                numbers(reader.numaNodes()),
                reader.nvidiaDevices(),
                reader.amdDevices(),
                variables);
    }

    private static List<List<Integer>> numbers(List<BitSet> groups) {
        return groups.stream().map(cpus -> cpus.stream().boxed().toList()).toList();
    }

    /** In socket order: many machines number their processors alternately across sockets. */
    private List<BitSet> cores() throws IOException {
        var cores = new ArrayList<BitSet>();
        for (BitSet socket : sockets()) {
            cores.addAll(group(socket, "thread_siblings_list"));
        }
        return cores;
    }

    private List<BitSet> sockets() throws IOException {
        // The older name of package_cpus_list, which only kernels from 5.3 have.
        return group(allowed, "core_siblings_list");
    }

    private List<BitSet> numaNodes() throws IOException {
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

    /** Devices that a cgroup denies fail the access check, and the runtime numbers the rest from 0. */
    private int nvidiaDevices() throws IOException {
        int count = 0;
        for (Path device : list("dev", "nvidia[0-9]*")) {
            count += Files.isReadable(device) ? 1 : 0;
        }
        return count;
    }

    private int amdDevices() throws IOException {
        int count = 0;
        for (Path node : list("sys/class/kfd/kfd/topology/nodes", "*")) {
            try {
                count += Files.readString(node.resolve("gpu_id")).strip().equals("0") ? 0 : 1; // 0 is a processor.
            } catch (IOException _) {
                // The driver refuses the read when a cgroup denies the device.
            }
        }
        return count;
    }

    private List<Path> list(String directory, String glob) throws IOException {
        var paths = new ArrayList<Path>();
        if (Files.isDirectory(root.resolve(directory))) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(root.resolve(directory), glob)) {
                entries.forEach(paths::add);
            }
        }
        return paths;
    }

    /** Reads the kernel's {@code 0-3,8}. */
    private static BitSet parseList(String list) {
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
