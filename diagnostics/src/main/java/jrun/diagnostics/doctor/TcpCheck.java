package jrun.diagnostics.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jrun.protocol.HostRanges;
import jrun.protocol.Question;
import jrun.protocol.Reply;

/** Has hosts connect to each other, on ports that the kernel picks, as MPI libraries do. */
final class TcpCheck {
    private static final String CHECK = "tcp";

    /** With the dialling, this has to fit into the ten seconds for which an agent listens. */
    private static final Duration LISTEN_TIMEOUT = Duration.ofSeconds(4);

    private record Call(String from, String to, Question.Endpoint endpoint) {}

    private record Fault(String trouble, List<String> callers) {}

    private TcpCheck() {}

    static List<Finding> run(Map<String, HostFacts> machines, AgentQuery query) {
        if (machines.values().stream()
                .allMatch(machine -> machine.remotePeers(machines).isEmpty())) {
            return List.of();
        }
        Map<String, Reply.Listen> ports = query.ask(_ -> new Question.Listen(), Reply.Listen.class, LISTEN_TIMEOUT);
        var calls = new HashMap<String, List<Call>>();
        var troubles = new LinkedHashMap<String, Map<String, List<String>>>();
        for (HostFacts caller : machines.values()) {
            for (HostFacts peer : caller.remotePeers(machines)) {
                String address = caller.addressOf(peer);
                Reply.Listen listener = ports.get(peer.host());
                if (address == null) {
                    note(troubles, caller.host(), peer.host(), "it has no address of its own");
                } else if (listener != null) {
                    calls.computeIfAbsent(caller.host(), _ -> new ArrayList<>())
                            .add(new Call(caller.host(), peer.host(), new Question.Endpoint(address, listener.port())));
                }
            }
        }
        Function<String, List<Call>> callsOf = host -> calls.getOrDefault(host, List.of());
        Map<String, Reply.Dial> replies = query.ask(
                host -> new Question.Dial(
                        callsOf.apply(host).stream().map(Call::endpoint).toList()),
                Reply.Dial.class);
        int made = 0;
        for (Map.Entry<String, Reply.Dial> reply : replies.entrySet()) {
            List<String> outcomes = reply.getValue().troubles();
            for (int i = 0; i < outcomes.size(); i++, made++) {
                Call call = callsOf.apply(reply.getKey()).get(i);
                if (!outcomes.get(i).isEmpty()) {
                    note(troubles, call.from, call.to, outcomes.get(i));
                }
            }
        }
        if (!troubles.isEmpty() || made == 0) {
            return failures(troubles);
        }
        String text = machines.size() <= Peers.MOST_FOR_ALL_PAIRS
                ? "all " + made + " connections between them work"
                : "a sample of " + made + " connections, to and from every host, works";
        return List.of(Finding.Verdict.ok(text).on(CHECK, List.copyOf(replies.keySet())));
    }

    private static void note(Map<String, Map<String, List<String>>> troubles, String from, String to, String trouble) {
        troubles.computeIfAbsent(to, _ -> new LinkedHashMap<>())
                .computeIfAbsent(trouble, _ -> new ArrayList<>())
                .add(from);
    }

    /** A host that nobody reaches makes one finding, and so does one that reaches nobody. */
    private static List<Finding> failures(Map<String, Map<String, List<String>>> troubles) {
        var targets = new LinkedHashMap<Fault, List<String>>();
        troubles.forEach((target, byTrouble) -> byTrouble.forEach(
                (trouble, callers) -> targets.computeIfAbsent(new Fault(trouble, callers), _ -> new ArrayList<>())
                        .add(target)));
        var findings = new ArrayList<Finding>();
        targets.forEach((fault, hosts) -> findings.add(Finding.Verdict.failure(
                        "cannot connect to " + HostRanges.fold(hosts) + ": " + fault.trouble,
                        "MPI needs every TCP port open between nodes. Check the firewalls and routes at both ends.")
                .on(CHECK, fault.callers)));
        return findings;
    }
}
