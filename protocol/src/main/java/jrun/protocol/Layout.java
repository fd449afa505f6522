package jrun.protocol;

import java.util.ArrayList;
import java.util.List;

/**
 * Which node each rank of a job is on. Every agent gets it, so it is kept in stripes, of which regular placements need
 * few however many ranks they have.
 *
 * @param nodes host names, in the order of their lowest ranks
 * @param programSizes how many consecutive ranks run each program
 */
public record Layout(int size, List<String> nodes, List<Stripe> stripes, List<Integer> programSizes) {
    /** The next ranks go to {@code nodeCount} consecutive nodes, {@code ranksPerNode} to each. */
    public record Stripe(int firstNode, int nodeCount, int ranksPerNode) {}

    public static Layout of(List<String> nodes, int[] nodeOfRank, List<Integer> programSizes) {
        var stripes = new ArrayList<Stripe>();
        int rank = 0;
        while (rank < nodeOfRank.length) {
            int node = nodeOfRank[rank];
            int first = rank;
            while (rank < nodeOfRank.length && nodeOfRank[rank] == node) {
                rank++;
            }
            Stripe last = stripes.isEmpty() ? null : stripes.getLast();
            if (last != null && last.ranksPerNode == rank - first && last.firstNode + last.nodeCount == node) {
                stripes.set(stripes.size() - 1, new Stripe(last.firstNode, last.nodeCount + 1, last.ranksPerNode));
            } else {
                stripes.add(new Stripe(node, 1, rank - first));
            }
        }
        return new Layout(nodeOfRank.length, nodes, stripes, programSizes);
    }

    public int[] nodeOfEachRank() {
        int[] nodeOfRank = new int[size];
        int rank = 0;
        for (Stripe stripe : stripes) {
            for (int i = 0; i < stripe.nodeCount * stripe.ranksPerNode; i++) {
                nodeOfRank[rank++] = stripe.firstNode + i / stripe.ranksPerNode;
            }
        }
        return nodeOfRank;
    }
}
