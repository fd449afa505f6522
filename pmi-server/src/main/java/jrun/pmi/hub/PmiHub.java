package jrun.pmi.hub;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.pmi.node.Limits;
import jrun.pmi.store.KeyBlock;
import jrun.protocol.Layout;
import jrun.protocol.Parentage;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Joins the PMI servers of one launch: a job and all that it spawns. It does no I/O, and one thread owns it. */
public final class PmiHub {
    private static final class Job {
        final int id;
        final String name;
        final Layout layout;
        final List<byte[]> barrierData = new ArrayList<>();
        long keyBytes;

        Job(int id, String name, Layout layout) {
            this.id = id;
            this.name = name;
            this.layout = layout;
        }
    }

    private final HubOwner owner;
    private final Map<Integer, Job> jobs = new HashMap<>();
    private final Map<Integer, Consumer<@Nullable String>> spawning = new HashMap<>();
    private final NameService names = new NameService();
    private int tickets;

    public PmiHub(HubOwner owner) {
        this.owner = owner;
    }

    public void opened(int job, String name, Layout layout) {
        jobs.put(job, new Job(job, name, layout));
    }

    public void received(int job, int node, PmiMessage message) {
        if (message instanceof PmiMessage.Barrier barrier) {
            enterBarrier(job(job), barrier.data());
        } else if (message instanceof PmiMessage.Traced traced) {
            owner.traced(job, traced.rank(), traced.command());
        } else if (message instanceof PmiMessage.Request request) {
            serve(job(job), request, value -> owner.send(job, node, new PmiMessage.Result(request.number(), value)));
        }
    }

    /** Every rank of the job that a {@link SpawnRequest} asked for has started. */
    public void spawned(int ticket, int childJob) {
        Objects.requireNonNull(spawning.remove(ticket)).accept(job(childJob).name);
    }

    /** The node will send nothing more for this job. */
    public void nodeDone(int job, int node) {
        // A barrier that lacks this node is reported from the ranks' phases.
    }

    private void enterBarrier(Job job, byte[] data) {
        job.keyBytes += data.length;
        if (job.keyBytes > Limits.JOB_BYTES) {
            owner.fail(job.id, -1, "put more PMI keys than the limit of " + Limits.JOB_BYTES / Limits.MIB + " MiB");
            return;
        }
        job.barrierData.add(data);
        int nodes = job.layout.nodes().size();
        if (job.barrierData.size() == nodes) {
            var release = new PmiMessage.Barrier(nodes == 1 ? data : KeyBlock.merge(job.barrierData));
            job.barrierData.clear();
            for (int node = 0; node < nodes; node++) {
                owner.send(job.id, node, release);
            }
        }
    }

    private void serve(Job job, PmiMessage.Request request, Consumer<@Nullable String> answer) {
        switch (request.service()) {
            case PmiMessage.Publish publish -> {
                if (names.size() >= Limits.NAMES) {
                    owner.fail(job.id, request.rank(), "published more names than the limit of " + Limits.NAMES);
                } else {
                    answer.accept(names.publish(publish.name(), publish.value()) ? "" : null);
                }
            }
            case PmiMessage.Lookup lookup -> {
                String value = names.lookUp(lookup.name());
                if (value == null && lookup.patient()) {
                    names.await(lookup.name(), answer::accept);
                } else {
                    answer.accept(value);
                }
            }
            case PmiMessage.Unpublish unpublish -> answer.accept(names.unpublish(unpublish.name()));
            case PmiMessage.Spawn spawn -> {
                var programs = new ArrayList<SpawnRequest.Program>();
                for (PmiMessage.Executable each : spawn.executables()) {
                    programs.add(new SpawnRequest.Program(each.command(), each.count(), each.info(), each.variables()));
                }
                spawning.put(++tickets, answer);
                var parentage = new Parentage(job.name, request.rank(), spawn.preput());
                owner.spawn(new SpawnRequest(tickets, job.id, request.rank(), programs, parentage));
            }
        }
    }

    private Job job(int id) {
        return Objects.requireNonNull(jobs.get(id));
    }
}
