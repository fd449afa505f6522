package jrun.system.comparison;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** An entry of differences.txt: the outcomes that a job is meant to have, and the same in the guide's words. */
record Difference(String job, List<Peer> peers, String theirs, String ours, String guide) {
    static List<Difference> all() throws IOException {
        return Entry.read("differences.txt").stream()
                .map(entry -> new Difference(
                        entry.name(), entry.peers(), entry.field("theirs"), entry.field("jrun"), entry.field("guide")))
                .toList();
    }

    boolean covers(Job other, Peer peer) {
        return job.equals(other.name()) && peers.contains(peer);
    }

    /** Its row in the table of docs/migrating.md. */
    String tableRow() {
        String launchers = peers.stream().map(peer -> peer.title).collect(Collectors.joining(", "));
        return "| " + job + " | " + launchers + " | " + guide + " |";
    }
}
