package jrun.model.lifecycle;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.placement.SpawnPlacer;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.pmi.hub.HubOwner;
import jrun.pmi.hub.PmiHub;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.FromAgent;
import jrun.protocol.HostRanges;
import jrun.protocol.JobSpec;
import jrun.protocol.Layout;
import jrun.protocol.Phase;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiMessage;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import jrun.protocol.Topology;
import org.jspecify.annotations.Nullable;

/**
 * The life of a job and of all that it spawns. A world waits for its hosts, has every node prepare, starts when none
 * has refused, and is over when every node is done. The first failure ends them all.
 */
public final class Job {

    private final String id;
    private final String secret;
    private final JobSpecFactory specs;
    private final JobRequest request;
    private final SpawnPlacer placer;
    private final IntSupplier worldNumbers;
    private final PmiHub hub = new PmiHub(new Hub());
    private final KillSequence killSequence;
    private final FirstFailure firstFailure = new FirstFailure();
    private final Notices notices = new Notices();
    private final UnfinalizedWatch unfinalized = new UnfinalizedWatch(this::emit);
    private final Map<Integer, World> worlds = new LinkedHashMap<>();
    private final HostRoster hosts = new HostRoster();
    private final Deadlines deadlines;
    private final Map<String, FromAgent.Refused> refusals = new LinkedHashMap<>();
    private List<Effect> effects = new ArrayList<>();
    private boolean finished;
    private boolean startSent;
    private boolean awaitsOutput;
    private @Nullable InputCredit input;
    private boolean wentOnAfterFailure;
    private @Nullable Failure endedBy;
    private List<RankView> lastRanks = List.of();

    private int worldCount;
    private long now;
    private long began;
    private long progressed;

    /** {@code secret} goes into its PMIx namespaces, so that no other job's rank is taken for one of its own. */
    public Job(String id, String secret, JobSpecFactory specs, IntSupplier worldNumbers) {
        this.id = id;
        this.secret = secret;
        this.specs = specs;
        this.request = specs.request();
        placer = new SpawnPlacer(request, specs.environment());
        deadlines = new Deadlines(request.ending(), this::emit);
        awaitsOutput = request.streams().outputDirectory() != null;
        this.worldNumbers = worldNumbers;
        killSequence = new KillSequence(
                request.ending().grace().toNanos(),
                signal -> orderAll(new ToAgent.End(signal)),
                nanos -> emit(new Effect.WakeAt(nanos)),
                this::giveUp);
    }

    public List<Effect> on(Event event, long nanos) {
        now = nanos;
        effects = new ArrayList<>();
        if (!finished) {
            handle(event);
            retireFinishedWorlds();
        }
        return effects;
    }

    /** The rank as it stands, or null if its world is over. */
    public @Nullable RankView rank(int number, int rank) {
        World world = worlds.get(number);
        return world == null ? null : world.ranks[rank];
    }

    public Snapshot snapshot(long nanos) {
        var tables = new ArrayList<Snapshot.Ranks>();
        worlds.values().forEach(world -> tables.add(world.table(hosts.agents, progressed)));
        if (tables.isEmpty()) {
            tables.add(new Snapshot.Ranks(0, lastRanks));
        }
        List<String> command = request.programs().getFirst().command();
        return new Snapshot(id, command, began, progressed, nanos, finished || killSequence.hasBegun(), tables);
    }

    private void handle(Event event) {
        switch (event) {
            case Event.FromNode news -> received(news.agent(), news.news());
            case Event.Begin() -> {
                began = now;
                deadlines.begin(now);
                open(request.programs(), request.ranks(), null);
            }
            case Event.HostReady ready -> checkedIn(ready.host(), ready.agent());
            case Event.TopologyKnown known -> surveyed(known.host(), known.reply());
            case Event.OutputOpened() -> {
                awaitsOutput = false;
                List.copyOf(worlds.values()).forEach(this::startIfReady);
            }
            case Event.InputRead read -> {
                if (input != null && input.source == read.source()) {
                    input.read(read.bytes());
                }
            }
            case Event.HostfilesRead read -> place(read.spawn(), read.files());
            case Event.Inspected result -> failIf(deadlines.inspected(result, now));
            case Event.HostFailed failed -> {
                hosts.failures.put(failed.host(), failed.failure());
                settled(failed.host());
            }
            case Event.AgentLost lost -> lost(lost.agent(), lost.why());
            case Event.Signalled signalled -> signalled(signalled.signal());
            case Event.Cancel cancel -> fail(cancel.why(), now);
            case Event.Tick() -> tick();
        }
    }

    private void open(List<JobRequest.Program> programs, List<JobRequest.Rank> ranks, @Nullable SpawnRequest spawn) {
        int index = worldCount++;
        var world = new World(
                worldNumbers.getAsInt(),
                index,
                (index == 0 ? id : id + "-" + index) + "." + secret,
                programs,
                ranks,
                spawn,
                now);
        worlds.put(world.number, world);
        progressed = now;
        emit(new Effect.Acquire(List.copyOf(world.awaitedHosts)));
    }

    private void checkedIn(Host host, Agent agent) {
        hosts.agents.put(host, agent);
        trace(now, Milestone.Kind.CHECKED_IN, host.name(), agent.route().text());
        if (request.binding().isNone() || hosts.topologies.containsKey(agent.number())) {
            settled(host);
        } else if (hosts.surveying.add(host)) {
            emit(new Effect.AskTopology(host, agent.number()));
        }
    }

    private void surveyed(Host host, Reply reply) {
        hosts.surveying.remove(host);
        if (reply instanceof Reply.Hardware(Topology topology)) {
            hosts.topologies.put(Objects.requireNonNull(hosts.agents.get(host)).number(), topology);
        } else if (reply instanceof Reply.Unavailable(String reason)) {
            refuse(host.name(), "the node's topology is unknown: " + reason + "; run without binding");
        }
        settled(host);
    }

    private void refuse(String host, String reason) {
        refusals.put(host, new FromAgent.Refused(ExitStatus.CANNOT_LAUNCH, reason));
    }

    /** Every host is waited for even after one has failed, so that one report can name all the bad ones. */
    private void settled(Host host) {
        progressed = now;
        for (World world : List.copyOf(worlds.values())) {
            if (world.awaitedHosts.remove(host) && world.awaitedHosts.isEmpty() && !killSequence.hasBegun()) {
                if (hosts.failures.isEmpty()) {
                    prepare(world);
                } else {
                    fail(
                            new Failure.HostsFailed(
                                    new LinkedHashMap<>(hosts.failures), hosts.failures.size() + hosts.agents.size()),
                            now);
                }
            }
        }
    }

    private void prepare(World world) {
        Layout layout = world.divide(hosts.agents, now);
        hub.opened(world.number, world.name, layout);
        List<JobSpec> nodes = specs.of(world, layout, hosts.topologies, this::refuse);
        if (!refusals.isEmpty()) {
            world.parts.forEach(part -> done(world, part));
            fail(new Failure.Refused(refusals, world.index > 0), now);
            return;
        }
        for (JobSpec spec : nodes) {
            emit(new Effect.Send(world.parts.get(spec.node()).agent.number(), new ToAgent.Prepare(spec)));
        }
        if (specs.preloads(world)) {
            input = new InputCredit(InputSource.PRELOAD, world.number, world.agentsWith(_ -> true), this::emit);
        }
    }

    private void received(int agent, FromAgent.OfWorld message) {
        World world = worlds.get(message.world());
        NodeAssignment part = world == null ? null : world.partOf(agent);
        if (world == null || part == null || part.stage == NodeAssignment.Stage.DONE) {
            return;
        }
        long at = part.onOurClock(message.nanos(), now);
        switch (message.news()) {
            case FromAgent.Prepared() -> answered(world, part, at);
            case FromAgent.Refused refusal -> {
                refusals.put(part.host, refusal);
                stopInput(world, part);
                if (part.stage == NodeAssignment.Stage.PREPARING) {
                    answered(world, part, at);
                } else {
                    fail(new Failure.Refused(refusals, true), at);
                }
            }
            case FromAgent.Started started -> started(world, part, started.pids(), at);
            case FromAgent.Progress progress -> {
                for (PhaseChange change : progress.changes()) {
                    update(
                            world,
                            world.ranks[change.rank()].reached(change.phase(), change.barrier(), change.startUp(), at));
                }
                if (world.index == 0) {
                    deadlines.mpiBegan(now);
                }
                checkBarriers(world);
            }
            case FromAgent.Pmi pmi -> hub.received(world.number, part.node, pmi.message());
            case FromAgent.Aborted abort ->
                fail(new Failure.Aborted(world.ranks[abort.rank()], abort.code(), abort.message()), at);
            case FromAgent.PmiFailed failed ->
                fail(new Failure.PmiFailed(world.ranks[failed.rank()], failed.reason()), at);
            case FromAgent.Exited exited -> exited(world, exited, at);
            case FromAgent.Done() -> {
                trace(at, Milestone.Kind.DONE, part.host, "");
                done(world, part);
            }
            case FromAgent.Notice notice -> {
                if (notices.add(part.host, notice.text())) {
                    emit(new Effect.WakeAt(now + Notices.GATHER_NANOS));
                }
            }
            case FromAgent.InputTaken taken -> {
                if (taken.bytes() < 0) {
                    stopInput(world, part);
                } else if (input != null && input.world == world.number) {
                    input.taken(agent, taken.bytes());
                }
            }
            case FromAgent.Output _, FromAgent.OutputDropped _ -> {}
        }
    }

    private void answered(World world, NodeAssignment part, long at) {
        part.stage = NodeAssignment.Stage.PREPARED;
        trace(at, Milestone.Kind.PREPARED, part.host, "");
        world.answered++;
        startIfReady(world);
    }

    private void startIfReady(World world) {
        if (world.parts.isEmpty() || world.answered < world.parts.size() || killSequence.hasBegun()) {
            return;
        }
        if (!refusals.isEmpty()) {
            fail(new Failure.Refused(refusals, world.index > 0), now);
            return;
        } else if (awaitsOutput) {
            return;
        }
        startSent = true;
        order(world, new ToAgent.Start());
        List<Integer> readers = world.agentsWith(rank -> specs.readsStdin(world, rank));
        if (!readers.isEmpty()) {
            input = new InputCredit(InputSource.STDIN, world.number, readers, this::emit);
        }
    }

    private void stopInput(World world, NodeAssignment part) {
        if (input != null && input.world == world.number) {
            input.drop(part.agent.number());
        }
    }

    private void place(SpawnRequest spawn, Map<String, SpawnPlacer.Hostfile> files) {
        World parent = worlds.get(spawn.parentWorld());
        if (parent == null || killSequence.hasBegun()) {
            return;
        }
        JobRequest.Program program =
                parent.programs.get(parent.placement.get(spawn.parentRank()).program());
        List<String> needed = SpawnPlacer.hostfilesOf(spawn, program);
        if (!files.keySet().containsAll(needed)) {
            emit(new Effect.ReadHostfiles(spawn, needed));
            return;
        }
        try {
            SpawnPlacer.Placement placement = placer.place(spawn, program, hosts.agents, files);
            open(placement.programs(), placement.ranks(), spawn);
        } catch (UsageException impossible) {
            fail(
                    new Failure.PmiFailed(
                            parent.ranks[spawn.parentRank()],
                            "asked for a spawn that cannot be done: " + impossible.getMessage()),
                    now);
        }
    }

    private void started(World world, NodeAssignment part, List<Integer> pids, long at) {
        part.stage = NodeAssignment.Stage.STARTED;
        for (int i = 0; i < pids.size(); i++) {
            update(world, world.ranks[part.ranks.get(i)].started(pids.get(i), at));
        }
        if (pids.size() == part.ranks.size() && ++world.started == world.parts.size() && world.spawn != null) {
            hub.spawned(world.spawn.ticket(), world.number);
        }
    }

    private void exited(World world, FromAgent.Exited exited, long at) {
        RankView rank = world.ranks[exited.rank()].ended(exited.status(), at);
        update(world, rank);
        if (exited.provoked()) {
            // An agent only ends ranks when it is told to, or when it is no longer heard.
            return;
        }
        if (exited.status().shellCode() != 0) {
            var failure = new Failure.Exited(rank, exited.status(), exited.outOfMemory());
            if (request.ending().keepGoing() || rank.phase() == Phase.FINALIZED) {
                firstFailure.consider(failure, at - exited.lagNanos());
                wentOnAfterFailure |= !killSequence.hasBegun();
                if (!request.ending().keepGoing()) {
                    // Nobody waits for it, and the others may be about to write out why they fail too.
                    killSequence.beginSoon(now);
                }
            } else {
                fail(failure, at - exited.lagNanos());
            }
        }
        unfinalized.exited(rank);
        checkBarriers(world);
    }

    private void update(World world, RankView rank) {
        world.update(rank);
        progressed = now;
        if (specs.tracing()) {
            emit(new Effect.Trace(new Milestone(
                    rank.sinceNanos(),
                    Milestone.Kind.PHASE,
                    rank.host(),
                    rank.world(),
                    rank.rank(),
                    rank.phaseInWords())));
        }
    }

    private void checkBarriers(World world) {
        failIf(killSequence.hasBegun() ? null : world.missedBarrier());
    }

    private void failIf(@Nullable Failure failure) {
        if (failure != null) {
            fail(failure, now);
        }
    }

    private void lost(int agent, String why) {
        for (World world : List.copyOf(worlds.values())) {
            NodeAssignment part = world.partOf(agent);
            if (part != null && part.stage != NodeAssignment.Stage.DONE) {
                done(world, part);
                fail(new Failure.HostLost(part.host, part.ranks, why), now);
            } else if (world.parts.isEmpty()) {
                Host host = hosts.hostOn(agent, world);
                failIf(host == null ? null : new Failure.HostLost(host.name(), List.of(), why));
            }
        }
    }

    private void done(World world, NodeAssignment part) {
        part.stage = NodeAssignment.Stage.DONE;
        world.done++;
        stopInput(world, part);
        hub.nodeDone(world.number, part.node);
    }

    private void signalled(int signal) {
        boolean forDebugger = signal == Signals.INT
                && request.debugging().interactiveRank() >= 0
                && !killSequence.hasBegun()
                && startSent;
        if (signal == Signals.TSTP) {
            // The kernel discards SIGTSTP for a process group with no shell to continue it.
            orderAll(new ToAgent.Signal(Signals.STOP));
        } else if (forDebugger || isOnlyPassedOn(signal)) {
            orderAll(new ToAgent.Signal(signal));
        } else {
            blame(new Failure.Interrupted(signal, startSent), now);
            killSequence.requested(signal, now);
        }
    }

    /** Before there are ranks to decide what SIGQUIT or SIGALRM means, it means what it would to any program. */
    private boolean isOnlyPassedOn(int signal) {
        return signal == Signals.USR1
                || signal == Signals.USR2
                || signal == Signals.CONT
                || signal == Signals.URG
                || (startSent && !Signals.asksToEnd(signal) && signal != Signals.KILL);
    }

    private void blame(Failure failure, long at) {
        firstFailure.consider(failure, at);
        if (wentOnAfterFailure && !killSequence.hasBegun()) {
            endedBy = failure;
        }
    }

    private void fail(Failure failure, long at) {
        blame(failure, at);
        killSequence.begin(now);
    }

    private void giveUp() {
        var silent = new ArrayList<String>();
        for (World world : worlds.values()) {
            for (NodeAssignment part : world.parts) {
                if (part.stage != NodeAssignment.Stage.DONE) {
                    silent.add(part.host);
                    emit(new Effect.Abandon(part.agent.number()));
                    done(world, part);
                }
            }
        }
        emit(new Effect.Warn(HostRanges.fold(silent) + " did not confirm that the ranks there have ended."
                + " An agent ends its ranks when it finds jrun gone."));
    }

    private void tick() {
        effects.addAll(notices.take());
        failIf(killSequence.hasBegun() ? null : deadlines.tick(now));
        boolean hadBegun = killSequence.hasBegun();
        killSequence.tick(now);
        if (!hadBegun && killSequence.hasBegun()) {
            emit(
                    new Effect.Warn(
                            "a rank has failed after MPI_Finalize, and the others did not finish within --grace, so they are ended"));
        }
        if (!killSequence.hasBegun()) {
            unfinalized.tick(worlds.values(), now);
        }
    }

    private void retireFinishedWorlds() {
        for (var each = worlds.values().iterator(); each.hasNext(); ) {
            World world = each.next();
            if (world.parts.isEmpty() ? killSequence.hasBegun() : world.done == world.parts.size()) {
                lastRanks = world.index == 0 ? List.of(world.ranks) : lastRanks;
                each.remove();
            }
        }
        if (worlds.isEmpty()) {
            finished = true;
            effects.addAll(notices.take());
            emit(new Effect.Finish(
                    firstFailure.failure(), Objects.equals(endedBy, firstFailure.failure()) ? null : endedBy));
        }
    }

    private void emit(Effect effect) {
        effects.add(effect);
    }

    private void orderAll(ToAgent.JobCommand order) {
        worlds.values().forEach(world -> order(world, order));
    }

    private void order(World world, ToAgent.JobCommand order) {
        var message = new ToAgent.ForWorld(world.number, order);
        for (NodeAssignment part : world.parts) {
            if (part.stage != NodeAssignment.Stage.DONE) {
                emit(new Effect.Send(part.agent.number(), message));
            }
        }
    }

    private void trace(long at, Milestone.Kind kind, String host, String detail) {
        if (specs.tracing()) {
            emit(new Effect.Trace(new Milestone(at, kind, host, 0, -1, detail)));
        }
    }

    private final class Hub implements HubOwner {
        @Override
        public void send(int number, int node, PmiMessage message) {
            World world = worlds.get(number);
            if (world != null && world.parts.get(node).stage != NodeAssignment.Stage.DONE) {
                emit(new Effect.Send(
                        world.parts.get(node).agent.number(), new ToAgent.ForWorld(number, new ToAgent.Pmi(message))));
            }
        }

        @Override
        public void spawn(SpawnRequest spawn) {
            place(spawn, Map.of());
        }

        @Override
        public void fail(int number, int rank, String reason) {
            RankView view = rank < 0 ? null : rank(number, rank);
            Job.this.fail(view == null ? new Failure.PmiBroken(reason) : new Failure.PmiFailed(view, reason), now);
        }

        @Override
        public void warn(int number, int rank, String text) {
            RankView view = rank(number, rank);
            if (view != null) {
                emit(new Effect.Warn(view.name() + " on " + view.host() + " " + text));
            }
        }

        @Override
        public void traced(int number, int rank, String command) {
            RankView view = rank(number, rank);
            if (view != null) {
                emit(new Effect.Trace(
                        new Milestone(now, Milestone.Kind.PMI_COMMAND, view.host(), view.world(), rank, command)));
            }
        }
    }
}
