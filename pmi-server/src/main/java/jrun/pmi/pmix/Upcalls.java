package jrun.pmi.pmix;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/**
 * The table of functions through which libpmix calls jrun, {@code pmix_server_module_t}. They run on libpmix's thread,
 * which must not wait, so each only copies its arguments and leaves the rest to the server's thread.
 */
final class Upcalls {
    static final int CLIENT_CONNECTED = 0;
    static final int CLIENT_FINALIZED = 1;
    static final int ABORT = 2;
    static final int FENCE = 3;
    static final int DIRECT_MODEX = 4;
    static final int PUBLISH = 5;
    static final int LOOKUP = 6;
    static final int UNPUBLISH = 7;
    static final int SPAWN = 8;
    static final int CONNECT = 9;
    static final int DISCONNECT = 10;
    static final int JOB_CONTROL = 19;
    static final int GROUP = 25;

    /** Longer than any version's table. Slots that stay null mean "not supported". */
    private static final int TABLE_SIZE = 512;

    private final Executor serverThread;
    private final long table = new CMemory().allocate(TABLE_SIZE);
    private final Map<Long, CMemory> lent = new HashMap<>();
    private final long release;
    private long loans;

    /** Reads the arguments of a C function, in the order of pmix_server.h, and gives what is left to do. */
    interface Handler {
        Runnable read(long[] arguments);
    }

    Upcalls(Executor serverThread) {
        this.serverThread = serverThread;
        release = pointerTo(a -> () -> {
            CMemory memory = lent.remove(a[0]);
            if (memory != null) {
                memory.close();
            }
        });
    }

    long table() {
        return table;
    }

    void set(int slot, Handler handler) {
        setPointer(slot, pointerTo(handler));
    }

    void setPointer(int slot, long function) {
        CMemory.at(table, TABLE_SIZE).putLong(slot * Long.BYTES, function);
    }

    long pointerTo(Handler handler) {
        return Libpmix.pointerTo(arguments -> {
            try {
                serverThread.execute(handler.read(arguments));
                return Libpmix.SUCCESS;
            } catch (RuntimeException failure) {
                // Thrown on into C, it would end the JVM without a word.
                serverThread.execute(() -> {
                    throw failure;
                });
                return Libpmix.ERROR;
            }
        });
    }

    /** Keeps memory until libpmix passes the returned number to {@link #release}. */
    long lend(CMemory memory) {
        lent.put(++loans, memory);
        return loans;
    }

    long release() {
        return release;
    }
}
