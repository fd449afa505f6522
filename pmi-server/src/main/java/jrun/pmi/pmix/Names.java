package jrun.pmi.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.Limits;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;
import org.jspecify.annotations.Nullable;

/** PMIx's publish, lookup and unpublish, on the hub's names. A value is kept as {@code TYPE RANK JOB\0BYTES}. */
final class Names {
    private static final int UNTIL_FIRST_READ = 1;
    private static final int KEY_IN_PDATA = Procs.SIZE;
    private static final int VALUE_IN_PDATA = 776;
    private static final int PDATA_SIZE = VALUE_IN_PDATA + Value.SIZE;
    /** Keeps these values apart from PMI-1's and PMI-2's, which have no type. */
    private static final String PREFIX = "pmix\0";

    private static final int UNPAIRED_SECONDS = 10;

    private final HubLink hub;
    private final Executor serverThread;
    private final int jobSize;

    /** The ranks whose last MPI_Comm_accept or MPI_Comm_connect is one that the whole world makes. */
    private final Set<Integer> leadingAll = new HashSet<>();

    Names(HubLink hub, Upcalls upcalls, Executor serverThread, int jobSize) {
        this.hub = hub;
        this.serverThread = serverThread;
        this.jobSize = jobSize;
        upcalls.set(Upcalls.PUBLISH, a -> publish(Procs.read(a[0]), Value.readInfos(a[1], a[2]), a[3], a[4]));
        upcalls.set(Upcalls.LOOKUP, a -> {
            Map<String, Value> directions = Value.readInfos(a[2], a[3]);
            Value timeout = directions.get("pmix.timeout");
            int seconds = timeout == null ? 0 : (int) timeout.number();
            return lookUp(
                    Procs.read(a[0]),
                    CMemory.stringsAt(a[1]),
                    directions.containsKey("pmix.wait"),
                    seconds,
                    a[4],
                    a[5]);
        });
        upcalls.set(Upcalls.UNPUBLISH, a -> unpublish(Procs.read(a[0]), CMemory.stringsAt(a[1]), a[4], a[5]));
    }

    private Runnable publish(Member caller, Map<String, Value> infos, long done, long context) {
        Value persistence = infos.get("pmix.persist");
        boolean once = persistence != null && (byte) persistence.number() == UNTIL_FIRST_READ;
        var requests = new ArrayList<PmiMessage.Service>();
        for (Map.Entry<String, Value> info : infos.entrySet()) {
            Value value = info.getValue();
            // The standard's own keys are directions, and no part of what is published.
            if (info.getKey().startsWith("pmix")) {
                continue;
            }
            if (!value.hasBytes() || value.bytes().length > Limits.COMMAND_BYTES) {
                return () -> Libpmix.callBack(done, Libpmix.NOT_SUPPORTED, context);
            }
            // Open MPI publishes the members of its side, with a wildcard if that is a whole world.
            boolean everyRank = jobSize == 1 || value.text().contains(".*:");
            serverThread.execute(() -> {
                var _ = everyRank ? leadingAll.add(caller.rank()) : leadingAll.remove(caller.rank());
            });
            String header = value.type() + " " + caller.rank() + " " + caller.job() + "\0";
            requests.add(new PmiMessage.Publish(
                    PREFIX + info.getKey(), header + new String(value.bytes(), ISO_8859_1), once));
        }
        return askInTurn(caller, "publish", requests, values -> {
            Libpmix.callBack(done, values.contains(null) ? Libpmix.DUPLICATE_KEY : Libpmix.SUCCESS, context);
        });
    }

    private Runnable lookUp(Member caller, List<String> keys, boolean patient, int seconds, long done, long context) {
        var requests = new ArrayList<PmiMessage.Service>();
        keys.forEach(key -> requests.add(new PmiMessage.Lookup(PREFIX + key, patient)));
        var answered = new AtomicBoolean();
        if (patient && !keys.isEmpty()) {
            after(UNPAIRED_SECONDS, () -> reportIfUnpaired(caller.rank(), keys.getFirst(), answered.get()));
        }
        if (patient && seconds > 0) {
            after(seconds, () -> {
                if (!answered.getAndSet(true)) {
                    Libpmix.callBack(done, Libpmix.TIMEOUT, 0, 0, context);
                }
            });
        }
        return askInTurn(caller, "lookup", requests, values -> {
            if (answered.getAndSet(true)) {
                return;
            }
            try (var memory = new CMemory()) {
                long found = memory.allocate((long) keys.size() * PDATA_SIZE);
                int count = 0;
                for (int i = 0; i < keys.size(); i++) {
                    String value = values.get(i);
                    if (value != null) {
                        writeFound(memory, found + (long) count++ * PDATA_SIZE, keys.get(i), value);
                    }
                }
                int status = count == 0 ? Libpmix.NOT_FOUND : Libpmix.SUCCESS;
                Libpmix.callBack(done, status, count == 0 ? 0 : found, count, context);
            }
        });
    }

    /** Each side of an Open MPI connection publishes PORT:accept or PORT:connect, and waits for the other's. */
    private void reportIfUnpaired(int rank, String key, boolean answered) {
        if (!answered && (key.endsWith(":accept") || key.endsWith(":connect"))) {
            String call = key.endsWith(":connect") ? "MPI_Comm_accept" : "MPI_Comm_connect";
            hub.send(new PmiMessage.Unpaired(rank, call, leadingAll.contains(rank)));
        }
    }

    private void after(int seconds, Runnable task) {
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS, serverThread)
                .execute(task);
    }

    private Runnable unpublish(Member caller, List<String> keys, long done, long context) {
        var requests = new ArrayList<PmiMessage.Service>();
        keys.forEach(key -> requests.add(new PmiMessage.Unpublish(PREFIX + key)));
        return askInTurn(caller, "unpublish", requests, values -> {
            Libpmix.callBack(done, values.contains(null) ? Libpmix.NOT_FOUND : Libpmix.SUCCESS, context);
        });
    }

    private Runnable askInTurn(
            Member caller, String what, List<PmiMessage.Service> requests, Consumer<List<@Nullable String>> then) {
        return () -> {
            hub.trace(caller.rank(), "PMIx " + what);
            askRest(caller.rank(), requests, new ArrayList<@Nullable String>(), then);
        };
    }

    private void askRest(
            int rank,
            List<PmiMessage.Service> requests,
            List<@Nullable String> values,
            Consumer<List<@Nullable String>> then) {
        if (values.size() == requests.size()) {
            then.accept(values);
            return;
        }
        hub.request(rank, requests.get(values.size()), result -> {
            values.add(result.value());
            askRest(rank, requests, values, then);
        });
    }

    private static void writeFound(CMemory memory, long pdata, String key, String stored) {
        int end = stored.indexOf('\0');
        String[] header = stored.substring(0, end).split(" ", 3);
        byte[] bytes = stored.substring(end + 1).getBytes(ISO_8859_1);
        Procs.write(pdata, new Member(header[2], Integer.parseInt(header[1])));
        CMemory.putString(pdata + KEY_IN_PDATA, Value.KEY_SIZE, key);
        new Value(Integer.parseInt(header[0]), memory.copy(bytes), bytes.length).write(pdata + VALUE_IN_PDATA);
    }
}
