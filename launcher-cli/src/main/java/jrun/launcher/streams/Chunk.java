package jrun.launcher.streams;

/**
 * A piece of one rank's output.
 *
 * @param world 0 for the job itself, K for the Kth that it has spawned
 * @param last the stream has ended
 */
public record Chunk(int world, int rank, String host, boolean stderr, byte[] bytes, boolean last) {
    /** The same for both of a rank's streams. */
    long source() {
        return source(world, rank);
    }

    static long source(int world, int rank) {
        return (long) world << 32 | rank;
    }
}
