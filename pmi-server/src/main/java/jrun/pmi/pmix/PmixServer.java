package jrun.pmi.pmix;

import static java.util.Map.entry;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import jrun.linux.Libc;
import jrun.linux.ListenerSwap;
import jrun.pmi.node.HubLink;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;
import jrun.protocol.PmiMessage.Member;

/**
 * One world's PMIx server on one node. libpmix talks to the ranks, and calls this class for everything beyond the node.
 * libpmix allows one server in a process. Call it on the one thread that {@code serverThread} runs tasks on.
 */
public final class PmixServer {
    /** In the working directory, which only the job's user can enter. */
    public static final String SOCKET = "pmix.sock";

    private final JobSpec spec;
    private final HubLink hub;
    private final Upcalls upcalls;
    private final Exchange exchange;

    public PmixServer(JobSpec spec, HubLink hub, Executor serverThread) {
        this.spec = spec;
        this.hub = hub;
        upcalls = new Upcalls(serverThread);
        var phases = new RankPhases(spec, hub);
        exchange = new Exchange(spec, hub, phases, upcalls);
        new Names(hub, upcalls, serverThread, spec.layout().size());
        upcalls.set(Upcalls.CLIENT_CONNECTED, a -> {
            int rank = Procs.read(a[0]).rank();
            return acknowledged(rank, "PMIx init", () -> phases.connected(rank), a[2], a[3]);
        });
        upcalls.set(Upcalls.CLIENT_FINALIZED, a -> {
            int rank = Procs.read(a[0]).rank();
            return acknowledged(rank, "PMIx finalize", () -> phases.finalized(rank), a[2], a[3]);
        });
        upcalls.set(Upcalls.ABORT, a -> {
            int rank = Procs.read(a[0]).rank();
            String message = CMemory.stringAt(a[3]);
            return acknowledged(rank, "PMIx abort", () -> hub.aborted(rank, (int) a[2], message), a[6], a[7]);
        });
        upcalls.set(
                Upcalls.SPAWN,
                a -> spawn(Procs.read(a[0]).rank(), Apps.read(Value.readInfos(a[1], a[2]), a[3], a[4]), a[5], a[6]));
        // libpmix itself removes the files that ranks register through job control, but only if this slot is filled.
        upcalls.setPointer(Upcalls.JOB_CONTROL, Libpmix.pointerTo(a -> Libpmix.NOT_SUPPORTED));
    }

    /** The name under which ranks know the server of their world. */
    public static String nameFor(JobSpec spec) {
        return spec.name() + "-server";
    }

    /** Registers the world. libpmix then waits for its ranks on {@link #SOCKET}. */
    public void start(Libpmix library, String directory) {
        try (var memory = new CMemory()) {
            List<Map.Entry<String, Value>> settings = List.of(
                    entry("pmix.srv.nspace", Value.of(memory, nameFor(spec))),
                    entry("pmix.srv.rank", Value.of(Value.RANK, spec.node())),
                    entry("pmix.hname", Value.of(memory, JobDescription.nodeName(spec.layout(), spec.node()))),
                    entry("pmix.fqdn", Value.TRUE),
                    entry("pmix.srvr.tmpdir", Value.of(memory, directory)),
                    entry("pmix.sys.tmpdir", Value.of(memory, directory)));
            library.require("PMIx_server_init", upcalls.table(), Value.writeInfos(memory, settings), settings.size());
            // Over TCP, libpmix believes the user id that a client sends.
            if (!ListenerSwap.moveTo(SOCKET)) {
                throw new Libpmix.Failure(library.version() + " does not listen on TCP");
            }
            register(
                    library,
                    memory,
                    spec.name(),
                    spec.ranks().size(),
                    JobDescription.ofOwnJob(memory, spec, directory));
            for (JobSpec.Rank rank : spec.ranks()) {
                long proc = Procs.allocate(memory, List.of(new Member(spec.name(), rank.rank())));
                library.require("PMIx_server_register_client", proc, Libc.call("geteuid"), Libc.call("getegid"));
            }
        }
    }

    public void deliver(Libpmix library, PmiMessage message) {
        if (message instanceof PmiMessage.Gathered outcome) {
            exchange.gathered(outcome);
        } else if (message instanceof PmiMessage.Result result) {
            hub.answered(result);
        } else if (message instanceof PmiMessage.Request request) {
            exchange.supply(library, request.number(), new Member(spec.name(), request.rank()));
        } else if (message instanceof PmiMessage.NamespaceInfo other) {
            try (var memory = new CMemory()) {
                register(
                        library,
                        memory,
                        other.job(),
                        0,
                        JobDescription.ofOtherJob(memory, other.job(), other.layout()));
            }
        }
    }

    /** Makes libpmix remove the files that the ranks asked it to, such as Open MPI's shared memory. */
    public void stop(Libpmix library) {
        library.call("PMIx_server_finalize");
    }

    /** The rank waits for the acknowledgement, so the event is on its way before the rank can exit. */
    private Runnable acknowledged(int rank, String command, Runnable tell, long done, long context) {
        return () -> {
            hub.trace(rank, command);
            tell.run();
            Libpmix.callBack(done, Libpmix.SUCCESS, context);
        };
    }

    private Runnable spawn(int rank, PmiMessage.Spawn spawn, long done, long context) {
        return () -> {
            hub.trace(rank, "PMIx spawn");
            hub.request(rank, spawn, result -> {
                try (var memory = new CMemory()) {
                    long child = Procs.allocate(memory, List.of(new Member(String.valueOf(result.value()), 0)));
                    Libpmix.callBack(done, Libpmix.SUCCESS, child, context);
                }
            });
        };
    }

    private static void register(
            Libpmix library, CMemory memory, String job, int localRanks, List<Map.Entry<String, Value>> infos) {
        library.require(
                "PMIx_server_register_nspace",
                Procs.allocate(memory, List.of(new Member(job, 0))),
                localRanks,
                Value.writeInfos(memory, infos),
                infos.size());
    }
}
