package jrun.pmi.hub;

import java.io.ByteArrayOutputStream;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;

/** A PMIx collective that waits for the nodes of its members. */
final class Gathering {
    private static final class Part {
        final BitSet awaited = new BitSet();
        final BitSet arrived = new BitSet();
    }

    private final String key;
    private final Map<HubJob, Part> parts = new LinkedHashMap<>();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private int awaitedNodes;
    private boolean hopeless;

    Gathering(String key, List<Member> members, Map<String, HubJob> jobsByName) {
        this.key = key;
        for (Member member : members) {
            HubJob job = jobsByName.get(member.job());
            if (job != null && member.rank() == Member.ALL) {
                part(job).awaited.set(0, job.layout.nodes().size());
            } else if (job != null && job.nodeOf(member.rank()) >= 0) {
                part(job).awaited.set(job.nodeOf(member.rank()));
            } else {
                hopeless = true;
            }
        }
        parts.forEach((job, part) -> {
            awaitedNodes += part.awaited.cardinality();
            hopeless |= part.awaited.intersects(job.doneNodes);
        });
    }

    void add(HubJob job, int node, byte[] bytes) {
        Part part = part(job);
        hopeless |= !part.awaited.get(node);
        part.awaited.clear(node);
        part.arrived.set(node);
        awaitedNodes--;
        data.writeBytes(bytes);
    }

    void nodeDone(HubJob job, int node) {
        Part part = parts.get(job);
        hopeless |= part != null && part.awaited.get(node);
    }

    int bytes() {
        return data.size();
    }

    /** Answers every node that has arrived, if there is nothing more to wait for. */
    boolean tryToFinish(int serial) {
        if (awaitedNodes > 0 && !hopeless) {
            return false;
        }
        var outcome = new PmiMessage.Gathered(key, hopeless ? null : data.toByteArray(), serial);
        parts.forEach((job, part) -> part.arrived.stream().forEach(node -> {
            parts.keySet().forEach(other -> job.introduce(node, other));
            job.send(node, outcome);
        }));
        return true;
    }

    private Part part(HubJob job) {
        return parts.computeIfAbsent(job, first -> new Part());
    }
}
