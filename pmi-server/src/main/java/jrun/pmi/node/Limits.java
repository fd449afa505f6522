package jrun.pmi.node;

/** The bounds on what ranks may send. docs/mpi.md lists them. */
public final class Limits {
    public static final int MIB = 1 << 20;

    /** One PMI-1 line or PMI-2 message. */
    public static final int COMMAND_BYTES = 64 * 1024;

    /** All the lines of one PMI-1 spawn. */
    public static final int SPAWN_BYTES = MIB;

    public static final int KEY_BYTES = 256;
    public static final int VALUE_BYTES = 4096;

    /** What a job's ranks may put in all, and what one PMIx fence may carry. */
    public static final int JOB_BYTES = 256 * MIB;

    /** What one node's ranks may put between two barriers. */
    public static final int NODE_BYTES = 16 * MIB;

    /** Counted for each key besides its text, so that the limits on bytes also bound the number of keys. */
    public static final int KEY_OVERHEAD = 64;

    /** Names published at one time by a job and all that it spawns. */
    public static final int NAMES = 10_000;

    /** Commands of one rank that wait for their answers. */
    public static final int WAITING_COMMANDS = 256;

    public static final int UNREAD_REPLY_BYTES = MIB;

    private Limits() {}
}
