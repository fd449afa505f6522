package jrun.pmi.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import jrun.pmi.store.KeyValueStore;
import jrun.protocol.JobSpec;
import jrun.protocol.Phase;
import jrun.protocol.PmiMessage;
import jrun.protocol.SpawnParent;
import org.jspecify.annotations.Nullable;

/** What a world's PMI-1 and PMI-2 ranks share on one node: keys, node attributes and the barrier. It does no I/O. */
public final class NodeServer {
    private static final int MOST_BROADCASTS = 16;

    /** Hears of each rank that begins with PMI; {@code again} if it has begun before and not finalized. */
    public interface ContactListener {
        void contacted(int rank, boolean again);
    }

    private final ContactListener listener;
    private final JobSpec spec;
    private final HubLink hub;
    private final KeyValueStore store = new KeyValueStore();
    private final Map<String, String> given = new LinkedHashMap<>();
    private final Map<String, String> attributes = new HashMap<>();
    private final Map<String, List<Consumer<String>>> awaitedAttributes = new HashMap<>();
    private final Map<Integer, Integer> programOfRank = new HashMap<>();
    private final Set<Integer> unfinished = new HashSet<>();
    private final List<String> broadcasts = new ArrayList<>();
    private Map<Integer, Runnable> inBarrier = new LinkedHashMap<>();
    private int barriersPassed;
    private int unsharedBytes;
    private int attributeBytes;

    public NodeServer(JobSpec spec, HubLink hub, ContactListener listener) {
        this.listener = listener;
        this.spec = spec;
        this.hub = hub;
        for (JobSpec.Rank rank : spec.ranks()) {
            programOfRank.put(rank.rank(), rank.program());
        }
        String mapping = ProcessMapping.of(spec.layout());
        if (mapping != null) {
            given.put(ProcessMapping.KEY, mapping);
        }
        SpawnParent parent = spec.parent();
        if (parent != null) {
            given.putAll(parent.preput());
        }
    }

    public JobSpec spec() {
        return spec;
    }

    public HubLink hub() {
        return hub;
    }

    public int programOf(int rank) {
        return programOfRank.getOrDefault(rank, 0);
    }

    public void contacted(int rank) {
        listener.contacted(rank, !unfinished.add(rank));
        hub.progressed(rank, Phase.CONTACTED, barriersPassed, false);
    }

    public void finalized(int rank) {
        unfinished.remove(rank);
        hub.progressed(rank, Phase.FINALIZED, barriersPassed, false);
    }

    public void put(String key, String value) {
        unsharedBytes = admit(key, value, unsharedBytes);
        store.put(key, value);
        if (key.startsWith("-bcast-") && broadcasts.size() < MOST_BROADCASTS) {
            broadcasts.add(value);
        }
    }

    public boolean isUnfinished(int rank) {
        return unfinished.contains(rank);
    }

    /** Whether a rank has begun and not finalized. */
    public boolean hasUnfinishedRanks() {
        return !unfinished.isEmpty();
    }

    /** The first values that this node's ranks have put through MPICH's broadcast. */
    public List<String> broadcasts() {
        return broadcasts;
    }

    public @Nullable String get(String key) {
        String value = store.get(key);
        return value != null ? value : given.get(key);
    }

    public Map<String, String> keys() {
        var keys = new LinkedHashMap<>(given);
        keys.putAll(store.toMap());
        return keys;
    }

    public void putAttribute(String key, String value) {
        attributeBytes = admit(key, value, attributeBytes);
        attributes.put(key, value);
        List<Consumer<String>> waiting = awaitedAttributes.remove(key);
        if (waiting != null) {
            waiting.forEach(then -> then.accept(value));
        }
    }

    public @Nullable String attribute(String key) {
        return attributes.get(key);
    }

    public void awaitAttribute(String key, Consumer<String> then) {
        awaitedAttributes.computeIfAbsent(key, first -> new ArrayList<>()).add(then);
    }

    public void enterBarrier(int rank, Runnable release) {
        if (inBarrier.putIfAbsent(rank, release) != null) {
            throw new PmiProtocolException("entered a PMI barrier that it was already in");
        }
        // PMI does not say when MPI_Init returns. But its barriers follow puts, and those of MPI_Finalize follow none.
        boolean startUp = barriersPassed == 0 || store.hasUnshared();
        hub.progressed(rank, Phase.IN_BARRIER, barriersPassed + 1, startUp);
        if (inBarrier.size() == spec.ranks().size()) {
            unsharedBytes = 0;
            hub.send(new PmiMessage.Barrier(store.takeUnshared()));
        }
    }

    public void deliver(PmiMessage message) {
        if (message instanceof PmiMessage.Barrier barrier) {
            store.add(barrier.data());
            barriersPassed++;
            Map<Integer, Runnable> released = inBarrier;
            inBarrier = new LinkedHashMap<>();
            released.forEach((rank, release) -> {
                hub.progressed(rank, Phase.PAST_BARRIER, barriersPassed, false);
                release.run();
            });
        } else if (message instanceof PmiMessage.Result result) {
            hub.answered(result);
        }
    }

    /** Refuses a pair that is too large to store. */
    public static void checkSize(String key, String value) {
        if (key.length() > Limits.KEY_BYTES) {
            throw new PmiProtocolException(
                    "sent a PMI key of " + key.length() + " bytes; the limit is " + Limits.KEY_BYTES);
        }
        if (value.length() > Limits.VALUE_BYTES) {
            throw new PmiProtocolException("sent a value of " + value.length() + " bytes for PMI key "
                    + PmiProtocolException.quote(key) + "; the limit is " + Limits.VALUE_BYTES);
        }
    }

    private static int admit(String key, String value, int bytesSoFar) {
        checkSize(key, value);
        int bytes = bytesSoFar + key.length() + value.length() + Limits.KEY_OVERHEAD;
        if (bytes > Limits.NODE_BYTES) {
            throw new PmiProtocolException("put more PMI keys than the " + Limits.NODE_BYTES / Limits.MIB
                    + " MiB that one node may hold unshared");
        }
        return bytes;
    }
}
