package jrun.pmi.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    private final HubLink hub;

    Names(HubLink hub, Upcalls upcalls) {
        this.hub = hub;
        upcalls.set(Upcalls.PUBLISH, a -> publish(Procs.read(a[0]), Value.readInfos(a[1], a[2]), a[3], a[4]));
        upcalls.set(Upcalls.LOOKUP, a -> {
            boolean patient = Value.readInfos(a[2], a[3]).containsKey("pmix.wait");
            return lookUp(Procs.read(a[0]), CMemory.stringsAt(a[1]), patient, a[4], a[5]);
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
            String header = value.type() + " " + caller.rank() + " " + caller.job() + "\0";
            requests.add(new PmiMessage.Publish(
                    PREFIX + info.getKey(), header + new String(value.bytes(), ISO_8859_1), once));
        }
        return askInTurn(caller, "publish", requests, values -> {
            Libpmix.callBack(done, values.contains(null) ? Libpmix.DUPLICATE_KEY : Libpmix.SUCCESS, context);
        });
    }

    private Runnable lookUp(Member caller, List<String> keys, boolean patient, long done, long context) {
        var requests = new ArrayList<PmiMessage.Service>();
        keys.forEach(key -> requests.add(new PmiMessage.Lookup(PREFIX + key, patient)));
        return askInTurn(caller, "lookup", requests, values -> {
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
