package jrun.pmi.hub;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import jrun.pmi.node.Limits;
import jrun.protocol.Layout;
import jrun.protocol.PmiMessage;
import jrun.protocol.SpawnParent;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of PMI for one job. It completes barriers, collectives, lookups and spawns across the nodes of
 * the first world and of every spawned one. It does no I/O, and one thread owns it.
 */
public final class PmiHub {
    private static final String DONE = "";

    /** A fetch that has been passed on to this node. */
    private record Fetching(int world, int node, Consumer<@Nullable String> answer) {}

    private final HubOwner owner;
    private final Map<Integer, HubWorld> worlds = new HashMap<>();
    private final Map<String, HubWorld> worldsByName = new HashMap<>();
    private final Map<String, Collective> collectives = new HashMap<>();
    private final Map<Integer, Consumer<HubWorld>> spawning = new HashMap<>();
    private final Map<Integer, Fetching> fetching = new HashMap<>();
    private final NameService names = new NameService();
    private int serial;

    public PmiHub(HubOwner owner) {
        this.owner = owner;
    }

    public void opened(int world, String name, Layout layout) {
        worlds.put(world, new HubWorld(world, name, layout, owner));
        worldsByName.put(name, world(world));
    }

    public void received(int world, int node, PmiMessage message) {
        if (message instanceof PmiMessage.Barrier barrier) {
            world(world).enterBarrier(barrier.data());
        } else if (message instanceof PmiMessage.Gather gather) {
            gather(world(world), node, gather);
        } else if (message instanceof PmiMessage.Speaks speaks) {
            world(world).speaks(speaks);
        } else if (message instanceof PmiMessage.Unpaired wait) {
            unpaired(world, wait);
        } else if (message instanceof PmiMessage.Traced traced) {
            owner.traced(world, traced.rank(), traced.command());
        } else if (message instanceof PmiMessage.Request request) {
            serve(world(world), node, request);
        } else if (message instanceof PmiMessage.Result result) {
            Fetching fetch = fetching.remove(result.number());
            if (fetch != null) {
                fetch.answer.accept(result.value());
            }
        }
    }

    /** Every rank of the world that a {@link SpawnRequest} asked for has started. */
    public void spawned(int ticket, int childWorld) {
        Objects.requireNonNull(spawning.remove(ticket)).accept(world(childWorld));
    }

    /** The node will send nothing more for this world, so whatever waits for it fails. */
    public void nodeDone(int world, int node) {
        world(world).doneNodes.set(node);
        if (!collectives.isEmpty()) {
            collectives.values().forEach(collective -> collective.nodeDone(world(world), node));
            collectives.values().removeIf(collective -> collective.tryToFinish(0));
        }
        for (var each = fetching.values().iterator(); each.hasNext(); ) {
            Fetching fetch = each.next();
            if (fetch.world == world && fetch.node == node) {
                each.remove();
                fetch.answer.accept(null);
            }
        }
    }

    private void unpaired(int world, PmiMessage.Unpaired wait) {
        boolean alone = spawning.isEmpty()
                && worlds.values().stream()
                        .allMatch(other -> other.id == world
                                || other.doneNodes.cardinality()
                                        == other.layout.nodes().size());
        String text = "waits in " + wait.call() + ", and no other rank of this job answers"
                + "\nOpen MPI programs can connect only within one jrun command. Start both with one: jrun -n 1 ./server : -n 4 ./client";
        if (alone && wait.everyRank()) {
            owner.fail(world, wait.rank(), text);
        } else if (alone || !wait.everyRank()) {
            owner.warn(world, wait.rank(), text);
        }
    }

    private void gather(HubWorld world, int node, PmiMessage.Gather part) {
        Collective collective =
                collectives.computeIfAbsent(part.key(), key -> new Collective(key, part.members(), worldsByName));
        if ((long) collective.bytes() + part.data().length > Limits.JOB_BYTES) {
            owner.fail(world.id, -1, "put more PMIx data than the limit of " + Limits.JOB_BYTES / Limits.MIB + " MiB");
            return;
        }
        collective.add(world, node, part.data());
        if (collective.tryToFinish(serial + 1)) {
            serial++;
            collectives.remove(part.key());
        }
    }

    private void serve(HubWorld world, int node, PmiMessage.Request request) {
        Consumer<@Nullable String> answer = value -> world.send(node, new PmiMessage.Result(request.number(), value));
        switch (request.service()) {
            case PmiMessage.Publish publish -> answer.accept(names.publish(publish) ? DONE : null);
            case PmiMessage.Lookup lookup -> names.lookUp(lookup, answer);
            case PmiMessage.Unpublish unpublish -> answer.accept(names.unpublish(unpublish.name()) ? DONE : null);
            case PmiMessage.Spawn spawn -> spawn(world, request.rank(), spawn, child -> answer.accept(child.name));
            case PmiMessage.Fetch fetch -> fetch(world, node, fetch, answer);
        }
        if (names.size() > Limits.NAMES) {
            owner.fail(world.id, request.rank(), "used more published names than the limit of " + Limits.NAMES);
        }
    }

    private void spawn(HubWorld parent, int rank, PmiMessage.Spawn spawn, Consumer<HubWorld> then) {

        spawning.put(++serial, then);
        owner.spawn(new SpawnRequest(
                serial, parent.id, rank, spawn.executables(), new SpawnParent(parent.name, rank, spawn.preput())));
    }

    private void fetch(HubWorld world, int node, PmiMessage.Fetch fetch, Consumer<@Nullable String> answer) {
        HubWorld target = worldsByName.get(fetch.owner().job());
        if (target == null) {
            answer.accept(null);
            return;
        }
        world.introduce(node, target);
        int rank = fetch.owner().rank();
        int holder = target.nodeOf(rank);
        if (rank == PmiMessage.Member.ALL) {
            // The NamespaceInfo just sent holds all that there is to know of a world as a whole.
            answer.accept(DONE);
        } else if (holder < 0 || target.doneNodes.get(holder)) {
            answer.accept(null);
        } else {
            fetching.put(++serial, new Fetching(target.id, holder, answer));
            target.send(holder, new PmiMessage.Request(serial, rank, fetch));
        }
    }

    private HubWorld world(int id) {
        return Objects.requireNonNull(worlds.get(id));
    }
}
