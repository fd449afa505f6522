package jrun.diagnostics.doctor;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.diagnostics.format.Format;
import jrun.linux.Limit;
import jrun.protocol.NodeFacts;
import org.jspecify.annotations.Nullable;

/** Checks nodes' kernels, resource limits, shared memory and GPUs. All maps are by host. */
public final class NodeChecks {
    private static final long MIB = 1 << 20;

    /** Below this, a library cannot even register its own buffers. */
    private static final long LEAST_LOCKED = MIB;

    private static final long LEAST_SHARED = 16 * MIB;
    private static final long AMPLE_SHARED = 256 * MIB;
    private static final long AMPLE_FILES = 4096;
    private static final String HARDWARE_REMEDY = "If a job fails on some hosts only, start with this difference.";

    private NodeChecks() {}

    /**
     * What may bear on a job that has failed or stalled in MPI_Init, or an empty string.
     *
     * @param failuresOnly for when it is not sure that the job was in MPI_Init
     */
    public static String ofStartUp(
            Map<String, NodeFacts> nodes, Map<String, String> environment, boolean failuresOnly) {
        Finding.Level least = failuresOnly ? Finding.Level.FAILURE : Finding.Level.NOTE;
        String text = Stream.of(RdmaCheck.of(nodes, environment), lockedMemory(nodes), sharedMemory(nodes), gpus(nodes))
                .flatMap(List::stream)
                .filter(finding -> finding.level().compareTo(least) >= 0)
                .map(finding -> finding.inWords().indent(2))
                .collect(Collectors.joining());
        return text.isEmpty() ? "" : "A check of the hosts finds:\n" + text;
    }

    static List<Finding> all(Map<String, NodeFacts> nodes, Map<String, String> environment) {
        return Stream.of(
                        Finding.markOdd(
                                Finding.fold("system", nodes, NodeChecks::judgeSystem),
                                Finding.Level.NOTE,
                                HARDWARE_REMEDY),
                        lockedMemory(nodes),
                        Finding.fold(
                                "limits",
                                nodes,
                                node -> judgeFiles(node.limits().openFiles())),
                        Finding.fold(
                                "limits",
                                nodes,
                                node -> judgeLocks(node.limits().fileLocks())),
                        sharedMemory(nodes),
                        gpus(nodes),
                        RdmaCheck.of(nodes, environment))
                .flatMap(List::stream)
                .toList();
    }

    private static Finding.Verdict judgeSystem(NodeFacts node) {
        String text = "Linux " + node.kernel() + ", glibc " + node.glibc();
        if (isOlder(node.glibc(), 2, 34)) {
            return Finding.Verdict.failure(text, "jrun needs glibc 2.34 or later to start ranks.");
        }
        // Vendors put later system calls into older kernels, so the number alone proves nothing.
        return isOlder(node.kernel(), 4, 18)
                ? Finding.Verdict.warning(text, "jrun needs Linux 4.18 or later. Upgrade if ranks do not start.")
                : Finding.Verdict.ok(text);
    }

    private static boolean isOlder(String version, int major, int minor) {
        Matcher numbers = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})").matcher(version);
        return numbers.lookingAt()
                && Arrays.compare(
                                new int[] {Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2))},
                                new int[] {major, minor})
                        < 0;
    }

    private static List<Finding> lockedMemory(Map<String, NodeFacts> nodes) {
        return Finding.fold("limits", nodes, node -> {
            long limit = node.limits().lockedBytes();
            String text = "locked memory (memlock): " + (limit == Limit.UNLIMITED ? "unlimited" : Format.bytes(limit));
            if (limit == Limit.UNLIMITED) {
                return Finding.Verdict.ok(text);
            } else if (node.ports().stream().noneMatch(NodeFacts.RdmaPort::isActive)) {
                return Finding.Verdict.ok(text + ", which only matters to RDMA");
            }
            return new Finding.Verdict(
                    limit < LEAST_LOCKED ? Finding.Level.FAILURE : Finding.Level.WARNING,
                    text + ", which limits what RDMA can register",
                    "Set \"* - memlock unlimited\" in /etc/security/limits.conf, or LimitMEMLOCK=infinity for sshd.");
        });
    }

    private static Finding.Verdict judgeFiles(long limit) {
        String text = "open files: " + limit;
        return limit < AMPLE_FILES
                ? Finding.Verdict.warning(text + ", few for a large job", "Raise nofile in /etc/security/limits.conf.")
                : Finding.Verdict.ok(text);
    }

    private static Finding.@Nullable Verdict judgeLocks(long limit) {
        return limit == Limit.UNLIMITED
                ? null
                : Finding.Verdict.warning(
                        "file locks: " + limit + ", so jrun cannot find a rank's children that clear their environment",
                        "Set \"* hard locks unlimited\" in /etc/security/limits.conf. Linux does not enforce that limit.");
    }

    /** Free space differs on every host, so those on one level share the least figure. */
    private static List<Finding> sharedMemory(Map<String, NodeFacts> nodes) {
        var least = new HashMap<Finding.Level, Long>();
        nodes.values().stream()
                .map(NodeFacts::sharedMemoryFree)
                .filter(free -> free >= 0)
                .forEach(free -> least.merge(levelOfShared(free), free, Math::min));
        return Finding.fold("shm", nodes, node -> {
            if (node.sharedMemoryFree() < 0) {
                return Finding.Verdict.failure(
                        "/dev/shm is missing or cannot be written", "Mount a tmpfs there, with mode 1777.");
            }
            Finding.Level level = levelOfShared(node.sharedMemoryFree());
            String free = Format.bytes(least.getOrDefault(level, 0L)) + " free in /dev/shm";
            return level == Finding.Level.OK
                    ? Finding.Verdict.ok("at least " + free)
                    : new Finding.Verdict(
                            level,
                            "as little as " + free,
                            "Ranks on one host talk through it. Remove what dead jobs have left there, or enlarge it.");
        });
    }

    private static Finding.Level levelOfShared(long free) {
        return free < LEAST_SHARED
                ? Finding.Level.FAILURE
                : free < AMPLE_SHARED ? Finding.Level.WARNING : Finding.Level.OK;
    }

    private static List<Finding> gpus(Map<String, NodeFacts> nodes) {
        return Finding.markOdd(
                Finding.fold("gpu", nodes, node -> judgeGpus(node.gpus())), Finding.Level.NOTE, HARDWARE_REMEDY);
    }

    private static Finding.Verdict judgeGpus(List<NodeFacts.Gpu> gpus) {
        var kinds = new StringJoiner("\n").setEmptyValue("no GPU");
        Format.groups(gpus, gpu -> gpu)
                .forEach((gpu, same) -> kinds.add(Format.count(same.size(), "GPU") + ", " + gpu.model()
                        + (gpu.driver().isEmpty() ? ", with no driver" : ", driver " + gpu.driver())));
        return gpus.stream().anyMatch(gpu -> gpu.driver().isEmpty())
                ? Finding.Verdict.warning(
                        kinds.toString(), "Load the vendor's kernel module; dmesg says why it did not bind.")
                : Finding.Verdict.ok(kinds.toString());
    }
}
