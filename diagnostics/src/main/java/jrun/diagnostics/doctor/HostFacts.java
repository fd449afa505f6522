package jrun.diagnostics.doctor;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jrun.model.hosts.Agent;
import jrun.protocol.NodeFacts;
import org.jspecify.annotations.Nullable;

/**
 * What one host's agent has reported to {@code jrun doctor}.
 *
 * @param host as the user named it
 * @param peers the hosts whose names it has looked up
 */
record HostFacts(String host, Agent agent, NodeFacts facts, List<String> peers) {
    /** The name by which other hosts would know it. */
    static String publicName(String host, Agent agent) {
        return host.equals("localhost") || host.startsWith("127.") ? agent.hostName() : host;
    }

    String publicName() {
        return publicName(host, agent);
    }

    List<String> resolves(String name) {
        return facts.resolved().getOrDefault(name, List.of());
    }

    boolean has(String address) {
        return facts.addresses().contains(address);
    }

    /** Hosts with equal addresses, such as a machine under two names, have no network between them. */
    List<HostFacts> remotePeers(Map<String, HostFacts> machines) {
        return peers.stream()
                .map(machines::get)
                .filter(peer -> peer != null && !peer.facts.addresses().equals(facts.addresses()))
                .toList();
    }

    /** Always one that the peer has reported as its own, so that no other machine is dialled. */
    @Nullable
    String addressOf(HostFacts peer) {
        return Stream.of(resolves(peer.publicName()), peer.resolves(peer.agent.hostName()), peer.facts.addresses())
                .flatMap(List::stream)
                .filter(address -> peer.has(address) && !has(address))
                .findFirst()
                .orElse(null);
    }
}
