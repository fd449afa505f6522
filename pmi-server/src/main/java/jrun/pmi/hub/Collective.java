package jrun.pmi.hub;

import java.io.ByteArrayOutputStream;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;

/** A PMIx collective that waits for the nodes of its members. */
final class Collective {
    private static final class Part {
        final BitSet awaited = new BitSet();
        final BitSet arrived = new BitSet();
    }

    private final String key;
    private final Map<HubWorld, Part> parts = new LinkedHashMap<>();
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private int awaitedNodes;
    private boolean hopeless;

    Collective(String key, List<Member> members, Map<String, HubWorld> worldsByName) {
        this.key = key;
        for (Member member : members) {
            HubWorld world = worldsByName.get(member.job());
            if (world != null && member.rank() == Member.ALL) {
                part(world).awaited.set(0, world.layout.nodes().size());
            } else if (world != null && world.nodeOf(member.rank()) >= 0) {
                part(world).awaited.set(world.nodeOf(member.rank()));
            } else {
                hopeless = true;
            }
        }
        parts.forEach((world, part) -> {
            awaitedNodes += part.awaited.cardinality();
            hopeless |= part.awaited.intersects(world.doneNodes);
        });
    }

    void add(HubWorld world, int node, byte[] bytes) {
        Part part = part(world);
        hopeless |= !part.awaited.get(node);
        part.awaited.clear(node);
        part.arrived.set(node);
        awaitedNodes--;
        data.writeBytes(bytes);
    }

    void nodeDone(HubWorld world, int node) {
        Part part = parts.get(world);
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
        parts.forEach((world, part) -> part.arrived.stream().forEach(node -> {
            parts.keySet().forEach(other -> world.introduce(node, other));
            world.send(node, outcome);
        }));
        return true;
    }

    private Part part(HubWorld world) {
        return parts.computeIfAbsent(world, first -> new Part());
    }
}
