package jrun.diagnostics.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import jrun.diagnostics.format.Format;
import jrun.protocol.HostRanges;
import org.jspecify.annotations.Nullable;

/** Judges how hosts' names resolve on each other. Most libraries exchange addresses, so nothing here is a failure. */
final class NameCheck {
    private static final String CHECK = "names";
    private static final String REMEDY = "Give the name its cluster address in /etc/hosts there, or in DNS.";

    private NameCheck() {}

    static List<Finding> of(Map<String, HostFacts> machines) {
        var findings = new ArrayList<>(Finding.fold(CHECK, machines, machine -> judgeOwn(machine, machines)));
        findings.addAll(Finding.fold(CHECK, machines, machine -> judgePeers(machine, machines)));
        Format.groups(machines.values(), machine -> machine.agent().hostName()).forEach((name, bearers) -> {
            List<String> hosts = bearers.stream().map(HostFacts::host).toList();
            if (bearers.stream()
                            .map(machine -> machine.agent().machine())
                            .distinct()
                            .count()
                    > 1) {
                findings.add(Finding.Verdict.warning(
                                "duplicate host name: different machines call themselves " + name,
                                "Libraries take them for one and try shared memory. Give each its own name.")
                        .on(CHECK, hosts));
            } else if (bearers.size() > 1) {
                findings.add(new Finding(
                        CHECK,
                        Finding.Level.NOTE,
                        hosts,
                        "these are one machine, " + name,
                        "List it once, unless it is meant to get the ranks of both."));
            }
        });
        return findings.isEmpty() && !machines.isEmpty()
                ? List.of(Finding.Verdict.ok("each name resolves to its own host")
                        .on(CHECK, List.copyOf(machines.keySet())))
                : findings;
    }

    private static Finding.@Nullable Verdict judgeOwn(HostFacts machine, Map<String, HostFacts> machines) {
        List<String> addresses = machine.resolves(machine.agent().hostName());
        if (addresses.isEmpty()) {
            return Finding.Verdict.warning("its own host name does not resolve", REMEDY);
        }
        return addresses.stream().anyMatch(machine::has)
                        || machine.remotePeers(machines).isEmpty()
                ? null
                : Finding.Verdict.warning(
                        "its own host name resolves to " + addresses.getFirst()
                                + ", which a library may hand to other hosts",
                        REMEDY);
    }

    private static Finding.@Nullable Verdict judgePeers(HostFacts machine, Map<String, HostFacts> machines) {
        var unknown = new TreeSet<String>();
        var faults = new TreeSet<String>();
        for (HostFacts peer : machine.remotePeers(machines)) {
            List<String> addresses = machine.resolves(peer.publicName());
            if (addresses.isEmpty()) {
                unknown.add(peer.publicName());
            } else if (addresses.stream().noneMatch(peer::has)) {
                faults.add(peer.publicName() + " resolves to " + addresses.getFirst()
                        + ", which is not that host's address");
            }
        }
        if (!unknown.isEmpty()) {
            faults.add("cannot resolve " + HostRanges.fold(unknown));
        }
        return faults.isEmpty() ? null : Finding.Verdict.warning(String.join("\n", faults), REMEDY);
    }
}
