package jrun.pmi.hub;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.pmi.node.Limits;
import jrun.pmi.store.KeyBlock;
import jrun.protocol.Layout;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** The hub's state for one world (one MPI_COMM_WORLD): its layout and its PMI barrier. */
final class HubWorld {
    final int id;
    final String name;
    final Layout layout;
    final BitSet doneNodes = new BitSet();

    private final HubOwner owner;
    private final List<byte[]> barrierData = new ArrayList<>();
    private final Map<String, BitSet> nodesThatKnow = new HashMap<>();
    private int[] nodeOfRank = new int[0];
    private long keyBytes;
    private PmiMessage.@Nullable Speaks firstSpeaker;

    HubWorld(int id, String name, Layout layout, HubOwner owner) {
        this.id = id;
        this.name = name;
        this.layout = layout;
        this.owner = owner;
    }

    void send(int node, PmiMessage message) {
        owner.send(id, node, message);
    }

    /** -1 if the world has no such rank. */
    int nodeOf(int rank) {
        if (nodeOfRank.length == 0) {
            nodeOfRank = layout.nodeOfEachRank();
        }
        return rank >= 0 && rank < nodeOfRank.length ? nodeOfRank[rank] : -1;
    }

    /** Makes sure that the node knows of the other world. */
    void introduce(int node, HubWorld other) {
        BitSet knowing = nodesThatKnow.computeIfAbsent(other.name, first -> new BitSet());
        if (other.id != id && !knowing.get(node)) {
            knowing.set(node);
            send(node, new PmiMessage.NamespaceInfo(other.name, other.layout));
        }
    }

    /** Ranks of two families would each wait for the others in a barrier of their own. */
    void speaks(PmiMessage.Speaks next) {
        if (firstSpeaker == null) {
            firstSpeaker = next;
        } else if (firstSpeaker.pmix() != next.pmix()) {
            int open = (next.pmix() ? next : firstSpeaker).rank();
            int other = (next.pmix() ? firstSpeaker : next).rank();
            owner.fail(
                    id,
                    open,
                    "speaks PMIx, as Open MPI does, but rank " + other + " on "
                            + layout.nodes().get(nodeOf(other))
                            + " speaks PMI, as the MPICH family does; all ranks must use one MPI library");
        }
    }

    /** Takes one node's keys, and with the last node's releases them all. */
    void enterBarrier(byte[] keys) {
        keyBytes += keys.length + (long) KeyBlock.count(keys) * Limits.KEY_OVERHEAD;
        if (keyBytes > Limits.JOB_BYTES) {
            owner.fail(id, -1, "put more PMI keys than the limit of " + Limits.JOB_BYTES / Limits.MIB + " MiB");
            return;
        }
        barrierData.add(keys);
        int nodes = layout.nodes().size();
        if (barrierData.size() == nodes) {
            var release = new PmiMessage.Barrier(nodes == 1 ? keys : KeyBlock.merge(barrierData));
            barrierData.clear();
            for (int node = 0; node < nodes; node++) {
                send(node, release);
            }
        }
    }
}
