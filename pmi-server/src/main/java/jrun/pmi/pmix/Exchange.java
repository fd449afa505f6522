package jrun.pmi.pmix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.Limits;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;

/** Carries libpmix's data between nodes: fences, connects, groups and direct fetches. */
final class Exchange {
    private static final int GROUP_CONSTRUCT = 0;
    private static final byte[] NO_DATA = {};

    private final JobSpec spec;
    private final HubLink hub;
    private final RankPhases phases;
    private final Upcalls upcalls;
    private final Map<String, Consumer<PmiMessage.Gathered>> gathering = new HashMap<>();
    private final long onSupplied;

    Exchange(JobSpec spec, HubLink hub, RankPhases phases, Upcalls upcalls) {
        this.spec = spec;
        this.hub = hub;
        this.phases = phases;
        this.upcalls = upcalls;
        upcalls.set(Upcalls.FENCE, a -> fence(Procs.read(a[0], a[1]), CMemory.bytesAt(a[4], a[5]), a[6], a[7]));
        upcalls.set(Upcalls.DIRECT_MODEX, a -> fetch(Procs.read(a[0]), a[3], a[4]));
        upcalls.set(Upcalls.CONNECT, a -> meet("connect", Procs.read(a[0], a[1]), a[4], a[5]));
        upcalls.set(Upcalls.DISCONNECT, a -> meet("disconnect", Procs.read(a[0], a[1]), a[4], a[5]));
        upcalls.set(Upcalls.GROUP, a -> group((int) a[0], CMemory.stringAt(a[1]), Procs.read(a[2], a[3]), a[6], a[7]));
        onSupplied = upcalls.pointerTo(a -> supplied((int) a[0], CMemory.bytesAt(a[1], a[2]), (int) a[3]));
    }

    void gathered(PmiMessage.Gathered outcome) {
        Consumer<PmiMessage.Gathered> then = gathering.remove(outcome.key());
        if (then != null) {
            then.accept(outcome);
        }
    }

    /** Answers another node's fetch, once the rank has committed its data. */
    void supply(Libpmix library, int number, Member owner) {
        try (var memory = new CMemory()) {
            library.require("PMIx_server_dmodex_request", Procs.allocate(memory, List.of(owner)), onSupplied, number);
        }
    }

    private Runnable supplied(int status, byte[] data, int number) {
        return () -> hub.send(
                new PmiMessage.Result(number, status == Libpmix.SUCCESS ? new String(data, ISO_8859_1) : null));
    }

    private Runnable fence(List<Member> members, byte[] data, long done, long context) {
        boolean jobWide = members.stream().allMatch(member -> member.job().equals(spec.name()))
                && (members.getFirst().rank() == Member.ALL
                        || members.size() == spec.layout().size());
        return () -> {
            if (jobWide) {
                phases.enteredFence();
            }
            gather("fence", members, data, outcome -> {
                byte[] all = outcome.data();
                if (jobWide && all != null) {
                    phases.passedFence();
                }
                handOver(status(outcome), all == null ? NO_DATA : all, done, context);
            });
        };
    }

    private Runnable fetch(Member owner, long done, long context) {
        return () -> {
            hub.trace(anyRank(), "PMIx fetch from rank " + owner.rank() + " of " + owner.job());
            hub.request(anyRank(), new PmiMessage.Fetch(owner), result -> {
                String data = result.value();
                int status = data == null ? Libpmix.NOT_FOUND : Libpmix.SUCCESS;
                handOver(status, data == null ? NO_DATA : data.getBytes(ISO_8859_1), done, context);
            });
        };
    }

    private Runnable meet(String kind, List<Member> members, long done, long context) {
        return () -> gather(kind, members, NO_DATA, outcome -> Libpmix.callBack(done, status(outcome), context));
    }

    /** Open MPI builds a session's communicators on groups, and takes the context id as theirs. */
    private Runnable group(int operation, String name, List<Member> members, long done, long context) {
        return () -> gather("group " + operation + " " + name, members, NO_DATA, outcome -> {
            var memory = new CMemory();
            List<Map.Entry<String, Value>> results = operation != GROUP_CONSTRUCT
                    ? List.of()
                    : List.of(
                            entry("pmix.grp.ctxid", Value.of(Value.SIZE_T, outcome.serial())),
                            entry("pmix.grp.mbrs", Value.ofProcs(memory, members)));
            long infos = results.isEmpty() ? 0 : Value.writeInfos(memory, results);
            Libpmix.callBack(
                    done, status(outcome), infos, results.size(), context, upcalls.release(), upcalls.lend(memory));
        });
    }

    private void gather(String kind, List<Member> members, byte[] data, Consumer<PmiMessage.Gathered> then) {
        if (data.length > Limits.NODE_BYTES) {
            hub.failed(
                    anyRank(),
                    "put more PMIx data than the " + Limits.NODE_BYTES / Limits.MIB + " MiB that one node may share");
            return;
        }
        var sorted = new ArrayList<>(members);
        sorted.sort(Comparator.comparing(Member::job).thenComparingInt(Member::rank));
        var key = new StringBuilder(kind);
        String job = "";
        for (Member member : sorted) {
            key.append(member.job().equals(job) ? "," : " " + member.job() + ":");
            key.append(member.rank() == Member.ALL ? "*" : Integer.toString(member.rank()));
            job = member.job();
        }
        hub.trace(anyRank(), "PMIx " + key + " with " + data.length + " bytes");
        gathering.put(key.toString(), then);
        hub.send(new PmiMessage.Gather(key.toString(), sorted, data));
    }

    private void handOver(int status, byte[] data, long done, long context) {
        var memory = new CMemory();
        long bytes = data.length == 0 ? 0 : memory.copy(data);
        Libpmix.callBack(done, status, bytes, data.length, context, upcalls.release(), upcalls.lend(memory));
    }

    /** libpmix does not say which of the node's ranks is behind these calls. */
    private int anyRank() {
        return spec.ranks().getFirst().rank();
    }

    private static int status(PmiMessage.Gathered outcome) {
        return outcome.data() == null ? Libpmix.UNREACHABLE : Libpmix.SUCCESS;
    }
}
