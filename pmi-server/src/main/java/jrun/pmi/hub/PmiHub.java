package jrun.pmi.hub;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.pmi.node.Limits;
import jrun.protocol.Layout;
import jrun.protocol.Parentage;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Joins the PMI servers of one launch: a job and all that it spawns. It does no I/O, and one thread owns it. */
public final class PmiHub {
    private static final String DONE = "";

    /** A fetch that has been passed on to this node. */
    private record Fetching(int job, int node, Consumer<@Nullable String> answer) {}

    private final HubOwner owner;
    private final Map<Integer, HubJob> jobs = new HashMap<>();
    private final Map<String, HubJob> jobsByName = new HashMap<>();
    private final Map<String, Gathering> gatherings = new HashMap<>();
    private final Map<Integer, Consumer<HubJob>> spawning = new HashMap<>();
    private final Map<Integer, Fetching> fetching = new HashMap<>();
    private final NameService names = new NameService();
    private int serial;

    public PmiHub(HubOwner owner) {
        this.owner = owner;
    }

    public void opened(int job, String name, Layout layout) {
        jobs.put(job, new HubJob(job, name, layout, owner));
        jobsByName.put(name, job(job));
    }

    public void received(int job, int node, PmiMessage message) {
        if (message instanceof PmiMessage.Barrier barrier) {
            job(job).enterBarrier(barrier.data());
        } else if (message instanceof PmiMessage.Gather gather) {
            gather(job(job), node, gather);
        } else if (message instanceof PmiMessage.Speaks speaks) {
            job(job).speaks(speaks);
        } else if (message instanceof PmiMessage.Unpaired wait) {
            unpaired(job, wait);
        } else if (message instanceof PmiMessage.Traced traced) {
            owner.traced(job, traced.rank(), traced.command());
        } else if (message instanceof PmiMessage.Request request) {
            serve(job(job), node, request);
        } else if (message instanceof PmiMessage.Result result) {
            Fetching fetch = fetching.remove(result.number());
            if (fetch != null) {
                fetch.answer.accept(result.value());
            }
        }
    }

    /** Every rank of the job that a {@link SpawnRequest} asked for has started. */
    public void spawned(int ticket, int childJob) {
        Objects.requireNonNull(spawning.remove(ticket)).accept(job(childJob));
    }

    /** The node will send nothing more for this job, so whatever waits for it fails. */
    public void nodeDone(int job, int node) {
        job(job).doneNodes.set(node);
        if (!gatherings.isEmpty()) {
            gatherings.values().forEach(gathering -> gathering.nodeDone(job(job), node));
            gatherings.values().removeIf(gathering -> gathering.tryToFinish(0));
        }
        for (var each = fetching.values().iterator(); each.hasNext(); ) {
            Fetching fetch = each.next();
            if (fetch.job == job && fetch.node == node) {
                each.remove();
                fetch.answer.accept(null);
            }
        }
    }

    private void unpaired(int job, PmiMessage.Unpaired wait) {
        boolean alone = spawning.isEmpty()
                && jobs.values().stream()
                        .allMatch(other -> other.id == job
                                || other.doneNodes.cardinality()
                                        == other.layout.nodes().size());
        String text = "waits in " + wait.call() + ", and no other rank of this job answers"
                + "\nOpen MPI programs can connect only within one jrun command. Start both with one: jrun -n 1 ./server : -n 4 ./client";
        if (alone && wait.everyRank()) {
            owner.fail(job, wait.rank(), text);
        } else if (alone || !wait.everyRank()) {
            owner.warn(job, wait.rank(), text);
        }
    }

    private void gather(HubJob job, int node, PmiMessage.Gather part) {
        Gathering gathering =
                gatherings.computeIfAbsent(part.key(), key -> new Gathering(key, part.members(), jobsByName));
        if ((long) gathering.bytes() + part.data().length > Limits.JOB_BYTES) {
            owner.fail(job.id, -1, "put more PMIx data than the limit of " + Limits.JOB_BYTES / Limits.MIB + " MiB");
            return;
        }
        gathering.add(job, node, part.data());
        if (gathering.tryToFinish(serial + 1)) {
            serial++;
            gatherings.remove(part.key());
        }
    }

    private void serve(HubJob job, int node, PmiMessage.Request request) {
        Consumer<@Nullable String> answer = value -> job.send(node, new PmiMessage.Result(request.number(), value));
        switch (request.service()) {
            case PmiMessage.Publish publish -> answer.accept(names.publish(publish) ? DONE : null);
            case PmiMessage.Lookup lookup -> names.lookUp(lookup, answer);
            case PmiMessage.Unpublish unpublish -> answer.accept(names.unpublish(unpublish.name()) ? DONE : null);
            case PmiMessage.Spawn spawn -> spawn(job, request.rank(), spawn, child -> answer.accept(child.name));
            case PmiMessage.Fetch fetch -> fetch(job, node, fetch, answer);
        }
        if (names.size() > Limits.NAMES) {
            owner.fail(job.id, request.rank(), "used more published names than the limit of " + Limits.NAMES);
        }
    }

    private void spawn(HubJob parent, int rank, PmiMessage.Spawn spawn, Consumer<HubJob> then) {
        var programs = new ArrayList<SpawnRequest.Program>();
        for (PmiMessage.Executable each : spawn.executables()) {
            programs.add(new SpawnRequest.Program(each.command(), each.count(), each.info(), each.variables()));
        }
        spawning.put(++serial, then);
        owner.spawn(
                new SpawnRequest(serial, parent.id, rank, programs, new Parentage(parent.name, rank, spawn.preput())));
    }

    private void fetch(HubJob job, int node, PmiMessage.Fetch fetch, Consumer<@Nullable String> answer) {
        HubJob target = jobsByName.get(fetch.owner().job());
        if (target == null) {
            answer.accept(null);
            return;
        }
        job.introduce(node, target);
        int rank = fetch.owner().rank();
        int holder = target.nodeOf(rank);
        if (rank == PmiMessage.Member.ALL) {
            // The introduction holds all that there is to know of a job as a whole.
            answer.accept(DONE);
        } else if (holder < 0 || target.doneNodes.get(holder)) {
            answer.accept(null);
        } else {
            fetching.put(++serial, new Fetching(target.id, holder, answer));
            target.send(holder, new PmiMessage.Request(serial, rank, fetch));
        }
    }

    private HubJob job(int id) {
        return Objects.requireNonNull(jobs.get(id));
    }
}
