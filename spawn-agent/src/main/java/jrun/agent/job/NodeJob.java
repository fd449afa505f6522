package jrun.agent.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.agent.cleanup.JobTag;
import jrun.agent.cleanup.Scratch;
import jrun.agent.inspect.JobView;
import jrun.agent.pmi.JobPmi;
import jrun.agent.pmi.PmiOwner;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.Worker;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** This node's part of one job, from Prepare to Done. */
public final class NodeJob implements PmiOwner, RankStarter.Owner {
    /** How long the end of a job waits for work that a file system may be holding up. */
    private static final long WORKER_MILLIS = 1000;

    /** A job whose own ending keeps failing cannot be cleaned up, and takes the agent with it. */
    private static final int MOST_BUGS = 16;

    private enum Stage {
        PREPARING,
        PREPARED,
        REFUSED,
        STARTING,
        RUNNING,
        FINISHING,
        DONE
    }

    private final JobSpec spec;
    private final NodeServices services;
    private final EventLoop loop;
    private final Consumer<FromAgent.JobEvent> coordinator;
    private final JobTag tag;
    private final JobOutput output;
    private final JobInput input;
    private final JobProcesses processes;
    private final RunningRanks running;
    private final Stragglers stragglers;
    private final SingletonWatch singletons;
    private final byte[] vmstatAtStart = Proc.bytes("/proc/vmstat");

    private List<PhaseChange> unsentChanges = new ArrayList<>();

    private final Worker worker;
    private final JobSetup setup;

    /**
     * While ranks are starting, messages in both directions wait here. The coordinator then hears of a rank's pid
     * before anything else of it, and input and signals reach every rank.
     */
    private final List<Runnable> held = new ArrayList<>();

    private Stage stage = Stage.PREPARING;
    private JobSetup.@Nullable Ready ready;
    private @Nullable RankStarter starter;
    private boolean ending;
    private int bugs;
    private volatile boolean hasScratch;

    public NodeJob(JobSpec spec, NodeServices services, Consumer<FromAgent.JobEvent> coordinator) {
        this.spec = spec;
        this.services = services;
        this.loop = services.loop();
        this.coordinator = coordinator;
        tag = JobTag.fresh(spec);
        worker = new Worker(loop);
        setup = new JobSetup(spec, services, tag, this);
        output = new JobOutput(
                loop, spec.layout().nodes().size(), spec.layout().size() == 1, this::report, this::outputEnded);
        input = new JobInput(loop, spec.settings().sharedStdin(), this::report);
        processes = new JobProcesses(tag);
        boolean leaveChildren = spec.settings().leaveChildren();
        running = new RunningRanks(loop, processes, leaveChildren);
        stragglers = new Stragglers(loop, processes, output, leaveChildren, this::notice, this::finish);
        singletons = new SingletonWatch(loop, worker, processes, spec.layout().size(), this::notice);
    }

    public void prepare() {
        loop.guard(this::failed, () -> {
            services.spawner().guard(tag);
            setup.watch(worker, text -> coordinator.accept(new FromAgent.Notice(text)));
            advanceSetup(new byte[0]);
        });
    }

    public void obey(ToAgent.JobCommand command) {
        if (stage == Stage.STARTING && !(command instanceof ToAgent.End)) {
            held.add(() -> obey(command));
        } else if (stage.compareTo(Stage.FINISHING) < 0) {
            loop.guard(this::failed, () -> perform(command));
        }
    }

    /** Ends the job with no coordinator left to take its output or to time its grace. */
    public void orphan() {
        output.taken(1L << 50);
        if (!ending) {
            obey(new ToAgent.End(Signals.TERM));
        }
        loop.after(tag.graceMillis(), () -> obey(new ToAgent.End(Signals.KILL)));
    }

    public JobView view() {
        var pids = new TreeMap<Integer, Integer>();
        running.list().forEach(rank -> pids.put(rank.spec.rank(), rank.process.pid()));
        return new JobView(pids, () -> ready == null ? Map.of() : pmi().keys());
    }

    @Override
    public void progressed(PhaseChange change) {
        singletons.stop();
        if (unsentChanges.isEmpty()) {
            loop.defer(this::sendChanges);
        }
        unsentChanges.add(change);
    }

    @Override
    public void report(FromAgent.JobEvent news) {
        sendChanges();
        send(news);
    }

    @Override
    public Worker worker() {
        return worker;
    }

    @Override
    public void rankStarted(RunningRanks.Rank rank) {
        running.add(rank);
        rank.process.watch(loop, () -> reapIfEnded(rank));
    }

    @Override
    public void startEnded(List<Integer> pids, @Nullable RuntimeException failure) {
        stage = Stage.RUNNING;
        setup.stopWatching();
        coordinator.accept(new FromAgent.Started(pids));
        held.forEach(Runnable::run);
        held.clear();
        if (failure != null) {
            failed(failure);
        }
        singletons.start();
        seeOffStragglersIfAllExited();
    }

    @Override
    public Path scratchDirectory() throws IOException {
        hasScratch = true;
        return Scratch.create(tag);
    }

    @Override
    public @Nullable String secondInitializer(int rank, boolean certain) {
        return processes.secondInitializer(rank, certain);
    }

    private void notice(String text) {
        report(new FromAgent.Notice(text));
    }

    private void sendChanges() {
        if (!unsentChanges.isEmpty()) {
            send(new FromAgent.Progress(unsentChanges));
            unsentChanges = new ArrayList<>();
        }
    }

    private void send(FromAgent.JobEvent news) {
        if (stage == Stage.STARTING) {
            held.add(() -> coordinator.accept(news));
        } else if (stage != Stage.DONE) {
            coordinator.accept(news);
        }
    }

    private void perform(ToAgent.JobCommand command) {
        switch (command) {
            case ToAgent.Start() -> start();
            case ToAgent.Input given -> input.add(given.bytes());
            case ToAgent.Preload given -> {
                if (given.bytes().length > 0) {
                    advanceSetup(given.bytes());
                }
            }
            case ToAgent.OutputTaken taken -> output.taken(taken.bytes());
            case ToAgent.ContinueLine line -> output.continueLine(line.rank(), line.stderr());
            case ToAgent.Signal forwarded -> running.forward(forwarded.signal());
            case ToAgent.End end -> end(end.signal());
            case ToAgent.Pmi carried -> {
                if (ready != null) {
                    pmi().deliver(carried.message());
                }
            }
        }
    }

    /** Reports why the job cannot go on. The coordinator then ends it, but after a bug the agent does so itself. */
    private void failed(RuntimeException failure) {
        boolean isBug = !(failure instanceof LaunchException || failure instanceof SystemCallException);
        if (isBug && ++bugs > MOST_BUGS) {
            throw failure;
        }
        stage = stage == Stage.PREPARING ? Stage.REFUSED : stage;
        if (bugs <= 1) {
            report(new FromAgent.Refused(
                    failure instanceof LaunchException refusal ? refusal.status() : ExitStatus.CANNOT_LAUNCH,
                    isBug
                            ? "the agent had an " + Installation.describeBug(failure)
                            : String.valueOf(failure.getMessage())));
        }
        if (stage == Stage.FINISHING) {
            done();
        } else if (isBug || stage == Stage.STARTING) {
            loop.after(0, () -> obey(new ToAgent.End(Signals.KILL)));
        }
    }

    private void advanceSetup(byte[] bytes) {
        if (stage == Stage.PREPARING) {
            worker.run(() -> setup.advance(bytes), result -> {
                if (stage == Stage.PREPARING) {
                    ready = result.get().orElse(null);
                    stage = ready == null ? stage : Stage.PREPARED;
                    report(ready == null ? new FromAgent.InputTaken(bytes.length) : new FromAgent.Prepared());
                }
            });
        }
    }

    private void start() {
        if (stage == Stage.PREPARED) {
            stage = Stage.STARTING;
            var streams = new RankStarter.JobStreams(input, output, processes);
            starter = new RankStarter(spec, loop, worker, plan(), pmi(), streams, this);
            starter.advance();
        }
    }

    private void reapIfEnded(RunningRanks.Rank rank) {
        ExitStatus status = rank.process.poll();
        if (status == null || !running.remove(rank)) {
            return;
        }
        int number = rank.spec.rank();
        pmi().exited(number, status.shellCode() == 0);
        rank.streams.forEach(JobOutput.Stream::catchUp);
        input.exited(number);
        if (status.shellCode() == 0) {
            singletons.rankSucceeded(plan().stdout(rank.spec).command());
        }
        boolean outOfMemory = status.signal() == Signals.KILL
                && !Proc.field(OsText.decode(vmstatAtStart), "oom_kill ")
                        .equals(Proc.field(Proc.text("/proc/vmstat"), "oom_kill "));
        report(new FromAgent.Exited(number, status, rank.provoked, outOfMemory, pmi().nanosSinceHangUp(number)));
        seeOffStragglersIfAllExited();
    }

    private void end(int signal) {
        if (starter != null) {
            starter.stop(null);
        }
        // A rank that has already ended did so by itself, and may be the first cause.
        running.list().forEach(this::reapIfEnded);
        if (stage != Stage.RUNNING) {
            finish();
            return;
        }
        ending = true;
        singletons.stop();
        output.jobIsEnding();
        if (signal == Signals.KILL) {
            running.kill();
        } else {
            running.askToEnd(signal, rank -> pmi().nanosSinceHangUp(rank.spec.rank()) > 0);
        }
        stragglers.jobIsEnding(signal, running.groups());
    }

    private void seeOffStragglersIfAllExited() {
        if (running.isEmpty() && stage == Stage.RUNNING) {
            stragglers.begin();
        }
    }

    private void outputEnded() {
        stragglers.lookAgain();
    }

    private void finish() {
        if (stage.compareTo(Stage.FINISHING) >= 0) {
            return;
        }
        stage = Stage.FINISHING;
        setup.stopWatching();
        singletons.stop();
        output.close();
        input.close();
        if (ready == null) {
            removeFiles();
        } else {
            pmi().close(this::removeFiles);
        }
    }

    private void removeFiles() {
        if (worker.isBusy()) {
            loop.after(WORKER_MILLIS, this::done);
        } else if (!hasScratch) {
            done();
            return;
        }
        worker.run(
                () -> {
                    Scratch.remove(tag);
                    return tag;
                },
                _ -> done());
    }

    private void done() {
        if (stage != Stage.DONE) {
            services.spawner().forget(tag);
            sendChanges();
            stage = Stage.DONE;
            coordinator.accept(new FromAgent.Done());
        }
    }

    private RankPlan plan() {
        return Objects.requireNonNull(ready).plan();
    }

    private JobPmi pmi() {
        return Objects.requireNonNull(ready).pmi();
    }
}
