package jrun.diagnostics.doctor;

import java.util.List;
import java.util.stream.IntStream;

/** Which hosts each host looks up and dials: all the others in a small cluster, and four in a large one. */
final class Peers {
    static final int MOST_FOR_ALL_PAIRS = 16;

    private Peers() {}

    /** Every host uses the same offsets, so each is also dialled by as many as it dials. */
    static <T> List<T> of(List<T> hosts, int index) {
        int count = hosts.size();
        IntStream offsets = count <= MOST_FOR_ALL_PAIRS
                ? IntStream.range(1, count)
                : IntStream.of(1, (int) Math.sqrt(count), count / 2, count - 1);
        return offsets.mapToObj(offset -> hosts.get((index + offset) % count)).toList();
    }
}
