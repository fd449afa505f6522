package jrun.coordinator.streams;

/**
 * A piece of one rank's output.
 *
 * @param world 0 for the job itself, K for the Kth that it has spawned
 * @param last the stream has ended
 */
public record Chunk(int world, int rank, String host, boolean stderr, byte[] bytes, boolean last, Sender sender) {
    /** The node that a chunk came from, which sends only a window ahead of what has been taken. */
    public interface Sender {
        void taken(int bytes);

        /** Asks for the next piece of a rank's line, even if the window is full of output that waits for it. */
        void continueLine(int rank, boolean stderr);
    }

    /** The same for both of a rank's streams. */
    long source() {
        return source(world, rank);
    }

    static long source(int world, int rank) {
        return (long) world << 32 | rank;
    }

    long stream() {
        return source() << 1 | (stderr ? 1 : 0);
    }

    boolean endsLine() {
        return bytes.length > 0 && bytes[bytes.length - 1] == '\n';
    }
}
