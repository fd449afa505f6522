package jrun.diagnostics.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import jrun.diagnostics.format.Format;
import jrun.protocol.HostRanges;
import jrun.protocol.NodeFacts;
import org.jspecify.annotations.Nullable;

/** Checks hosts' RDMA ports. A host passes if one of its ports is Active, or if it has none. */
final class RdmaCheck {
    private static final String CHECK = "rdma";
    private static final String ROCE_VARIABLE = "MV2_USE_RoCE";
    private static final String NO_MANAGER = "No subnet manager has configured the port, so none seems to run."
            + " Start opensm on one host, or enable the switch's.";

    private RdmaCheck() {}

    /** {@code environment} is the job's. */
    static List<Finding> of(Map<String, NodeFacts> nodes, Map<String, String> environment) {
        var findings = new ArrayList<Finding>();
        List<Finding> folded = Finding.markOdd(
                Finding.fold(CHECK, nodes, node -> judge(node.ports())),
                Finding.Level.NOTE,
                "If a job hangs on some hosts only, name one adapter that all have: MV2_IBA_HCA, UCX_NET_DEVICES.");
        folded.forEach(finding -> findings.add(withLids(finding, nodes)));
        findings.addAll(Finding.fold(
                CHECK,
                nodes,
                node -> node.closedDevices().isEmpty()
                        ? null
                        : Finding.Verdict.warning(
                                "cannot open " + String.join(", ", node.closedDevices()),
                                "Install rdma-core's udev rules, or pass /dev/infiniband into the container.")));
        if (!environment.getOrDefault(ROCE_VARIABLE, "0").equals("1")) {
            findings.addAll(Finding.fold(CHECK, nodes, RdmaCheck::judgeRoce));
        }
        return findings;
    }

    private static Finding.Verdict judge(List<NodeFacts.RdmaPort> ports) {
        if (ports.isEmpty()) {
            return Finding.Verdict.ok("no RDMA adapter");
        }
        String text = ports.stream().map(RdmaCheck::describe).collect(Collectors.joining("\n"));
        boolean unmanaged = ports.stream()
                .anyMatch(
                        port -> port.isInfiniBand() && List.of("INIT", "ARMED").contains(port.state()));
        if (ports.stream().noneMatch(NodeFacts.RdmaPort::isActive)) {
            return Finding.Verdict.failure(
                    "no RDMA port is Active\n" + text,
                    unmanaged
                            ? NO_MANAGER
                            : "Check the cable and the switch's port; for RoCE, also that the interface is up.");
        }
        boolean hasInfiniBand = ports.stream().anyMatch(port -> port.isActive() && port.isInfiniBand());
        return unmanaged && !hasInfiniBand ? Finding.Verdict.warning(text, NO_MANAGER) : Finding.Verdict.ok(text);
    }

    private static Finding.@Nullable Verdict judgeRoce(NodeFacts node) {
        List<NodeFacts.RdmaPort> active =
                node.ports().stream().filter(NodeFacts.RdmaPort::isActive).toList();
        return active.isEmpty()
                        || !active.stream().allMatch(port -> port.linkLayer().equals("Ethernet"))
                ? null
                : new Finding.Verdict(
                        Finding.Level.NOTE,
                        "the Active ports are RoCE (link layer Ethernet), not InfiniBand",
                        "MVAPICH2 then needs " + ROCE_VARIABLE + "=1: put that before the program's name.");
    }

    /** In ibstat's words, which administrators know. The LID is left out, as each port has its own. */
    private static String describe(NodeFacts.RdmaPort port) {
        String state =
                switch (port.state()) {
                    case "INIT" -> "Initializing";
                    case "DOWN" -> "Down";
                    case "ARMED" -> "Armed";
                    case "ACTIVE" -> "Active";
                    default -> port.state();
                };
        return port.device() + " port " + port.port() + ": " + state + ", " + port.physicalState() + ", "
                + port.linkLayer()
                + (port.state().equals("DOWN") || port.rate().isEmpty() ? "" : ", " + port.rate())
                + (port.isInfiniBand() && !port.state().equals("DOWN") ? ", SM LID " + port.smLid() : "");
    }

    private static Finding withLids(Finding finding, Map<String, NodeFacts> nodes) {
        List<Integer> lids = finding.hosts().stream()
                .flatMap(host -> Objects.requireNonNull(nodes.get(host)).ports().stream())
                .filter(port -> port.isActive() && port.isInfiniBand())
                .map(NodeFacts.RdmaPort::lid)
                .toList();
        String text = finding.text()
                + (lids.isEmpty()
                        ? ""
                        : (lids.size() == 1 ? "\nLID " : "\nLIDs ") + Format.shortened(HostRanges.numbers(lids)));
        return new Finding(CHECK, finding.level(), finding.hosts(), text, finding.remedy());
    }
}
