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
import jrun.agent.spawn.ResolvedProgram;
import jrun.linux.Child;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.OsText;
import jrun.linux.Pidfd;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** This node's part of one job, from Prepare to Done. */
public final class NodeJob implements PmiOwner {
    private static final int LONGEST_COMMAND = 200;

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

    private @Nullable Preloader preloader;
    private @Nullable RankStarter starter;
    private @Nullable JobPmi pmi;
    private boolean begun;
    private boolean ending;
    private boolean done;
    private boolean hasScratch;

    public NodeJob(JobSpec spec, NodeServices services, Consumer<FromAgent.JobEvent> coordinator) {
        this.spec = spec;
        this.services = services;
        this.loop = services.loop();
        this.coordinator = coordinator;
        tag = JobTag.fresh(spec);
        output = new JobOutput(
                loop, spec.layout().nodes().size(), spec.layout().size() == 1, this::report, this::outputEnded);
        input = new JobInput(loop, spec.settings().sharedStdin(), this::report);
        processes = new JobProcesses(tag);
        boolean leaveChildren = spec.settings().leaveChildren();
        running = new RunningRanks(loop, processes, leaveChildren);
        stragglers = new Stragglers(loop, processes, output, leaveChildren, this::notice, this::finish);
        singletons = new SingletonWatch(loop, processes, spec.layout().size(), this::notice);
    }

    public void prepare() {
        orRefuse(() -> {
            services.watchdog().guard(tag);
            if (spec.settings().preload().isEmpty()) {
                getReady(spec.programs());
                return;
            }
            try {
                preloader = new Preloader(
                        scratchDirectory().resolve("files"), spec.settings().preload());
            } catch (IOException failure) {
                throw new LaunchException(ExitStatus.CANNOT_LAUNCH, String.valueOf(failure.getMessage()));
            }
            preload(new byte[0]);
        });
    }

    private void preload(byte[] bytes) {
        Preloader files = preloader;
        // It stays null after the last byte or a refusal.
        preloader = null;
        if (files != null) {
            files.add(bytes);
            if (files.isComplete()) {
                getReady(spec.programs().stream().map(files::relocate).toList());
            } else {
                preloader = files;
                report(new FromAgent.InputTaken(bytes.length));
            }
        }
    }

    private void getReady(List<JobSpec.Program> programs) {
        starter = new RankStarter(spec, programs, services.login(), tag);
        pmi = services.pmi().open(spec, this);
        report(new FromAgent.Prepared());
    }

    public void obey(ToAgent.JobCommand order) {
        switch (order) {
            case ToAgent.Start() -> start();
            case ToAgent.Input given -> input.add(given.bytes());
            case ToAgent.Preload given -> orRefuse(() -> preload(given.bytes()));
            case ToAgent.OutputTaken taken -> output.taken(taken.bytes());
            case ToAgent.ContinueLine line -> output.continueLine(line.rank(), line.stderr());
            case ToAgent.Signal forwarded -> running.forward(forwarded.signal());
            case ToAgent.End end -> end(end.signal());
            case ToAgent.Pmi carried -> {
                if (pmi != null) {
                    pmi.deliver(carried.message());
                }
            }
        }
    }

    /** Ends the job with no coordinator left to take its output or to time its grace. */
    public void orphan() {
        output.taken(1L << 50);
        if (!ending) {
            end(Signals.TERM);
        }
        loop.after(tag.graceMillis(), () -> end(Signals.KILL));
    }

    public JobView view() {
        var pids = new TreeMap<Integer, Integer>();
        running.list().forEach(rank -> pids.put(rank.spec.rank(), rank.process.pid()));
        return new JobView(pids, () -> pmi == null ? Map.of() : pmi.keys());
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
        coordinator.accept(news);
    }

    @Override
    public Path scratchDirectory() throws IOException {
        hasScratch = true;
        return Scratch.create(tag);
    }

    @Override
    public @Nullable String secondInitializer(int rank, boolean certain) {
        List<ProcessStat> all = processes.ofRank(rank);
        List<ProcessStat> withMpi = all.stream()
                .filter(process -> process.hasMpi() && (certain || !process.onlyForked()))
                .toList();
        if (withMpi.size() < 2 && (!certain || all.isEmpty())) {
            return null;
        }
        int pid = (withMpi.isEmpty() ? all : withMpi).getLast().pid();
        String command = String.join(" ", OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/cmdline")));
        return "pid " + pid + ": "
                + PmiProtocolException.printable(command.substring(0, Math.min(command.length(), LONGEST_COMMAND)));
    }

    private void notice(String text) {
        report(new FromAgent.Notice(text));
    }

    private void sendChanges() {
        if (!unsentChanges.isEmpty()) {
            coordinator.accept(new FromAgent.Progress(unsentChanges));
            unsentChanges = new ArrayList<>();
        }
    }

    private void orRefuse(Runnable step) {
        try {
            step.run();
        } catch (LaunchException | SystemCallException failure) {
            int status = failure instanceof LaunchException refusal ? refusal.status() : ExitStatus.CANNOT_LAUNCH;
            report(new FromAgent.Refused(status, String.valueOf(failure.getMessage())));
        }
    }

    private void start() {
        if (begun) {
            return;
        }
        begun = true;
        singletons.start();
        var pids = new ArrayList<Integer>();
        orRefuse(() -> {
            try {
                for (int localRank = 0; localRank < spec.ranks().size(); localRank++) {
                    pids.add(startRank(localRank));
                }
            } finally {
                report(new FromAgent.Started(pids));
            }
        });
        seeOffStragglersIfAllExited();
    }

    private int startRank(int localRank) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        ResolvedProgram program = Objects.requireNonNull(starter).numberedCommand(localRank);
        Map<String, String> environment = program.environment();
        var inherited = new ArrayList<Integer>();
        try {
            inherited.add(stdinOf(rank));
            var streams = new ArrayList<JobOutput.Stream>();
            for (boolean stderr : new boolean[] {false, true}) {
                Fd.Pair pipe = stderr ? Fd.pipe() : starter.stdout(rank).open(environment);
                inherited.add(pipe.write());
                streams.add(output.carry(rank.rank(), stderr, pipe.read()));
            }
            int pmiFd = Objects.requireNonNull(pmi).connect(rank.rank(), environment);
            if (pmiFd >= 0) {
                inherited.add(pmiFd);
            }
            int[] descriptors = new int[inherited.size()];
            for (int i = 0; i < descriptors.length; i++) {
                descriptors[i] = inherited.get(i);
            }
            Child process = starter.start(localRank, program, descriptors);
            watch(new RunningRanks.Rank(rank, process, Pidfd.open(process.pid()), streams));
            return process.pid();
        } finally {
            inherited.forEach(Fd::close);
        }
    }

    private int stdinOf(JobSpec.Rank rank) {
        if (!rank.readsStdin()) {
            return Fd.openNull();
        }
        Fd.Pair pipe = Fd.pipe();
        input.feed(rank.rank(), pipe.write());
        processes.addStdin(pipe.read());
        return pipe.read();
    }

    private void watch(RunningRanks.Rank rank) {
        if (rank.pidfd < 0) {
            rank.process.signal(Signals.KILL);
            rank.process.reap();
            throw new SystemCallException("pidfd_open (Linux 5.3 or later)", -rank.pidfd);
        }
        running.add(rank);
        loop.onReadable(rank.pidfd, () -> reapIfEnded(rank));
    }

    private void reapIfEnded(RunningRanks.Rank rank) {
        if (!rank.process.hasEnded()) {
            return;
        }
        ExitStatus status = rank.process.await();
        rank.process.reap();
        loop.close(rank.pidfd);
        running.remove(rank);
        int number = rank.spec.rank();
        Objects.requireNonNull(pmi).exited(number, status.shellCode() == 0);
        rank.streams.forEach(JobOutput.Stream::catchUp);
        input.exited(number);
        if (status.shellCode() == 0) {
            singletons.rankSucceeded(
                    Objects.requireNonNull(starter).stdout(rank.spec).command());
        }
        boolean outOfMemory = status.signal() == Signals.KILL
                && !Proc.field(OsText.decode(vmstatAtStart), "oom_kill ")
                        .equals(Proc.field(Proc.text("/proc/vmstat"), "oom_kill "));
        report(new FromAgent.Exited(number, status, rank.provoked, outOfMemory, pmi.nanosSinceHangUp(number)));
        seeOffStragglersIfAllExited();
    }

    private void end(int signal) {
        // A rank that has already ended did so by itself, and may be the first cause.
        running.list().forEach(this::reapIfEnded);
        if (done) {
            return;
        } else if (!begun) {
            finish();
            return;
        }
        ending = true;
        singletons.stop();
        output.jobIsEnding();
        if (signal == Signals.KILL) {
            running.kill();
        } else {
            running.askToEnd(signal, rank -> Objects.requireNonNull(pmi).nanosSinceHangUp(rank.spec.rank()) > 0);
        }
        stragglers.jobIsEnding(signal, running.groups());
    }

    private void seeOffStragglersIfAllExited() {
        if (running.isEmpty()) {
            stragglers.begin();
        }
    }

    private void outputEnded() {
        stragglers.lookAgain();
    }

    private void finish() {
        begun = true;
        done = true;
        preloader = null;
        singletons.stop();
        output.close();
        input.close();
        if (pmi != null) {
            pmi.close();
        }
        if (hasScratch) {
            Scratch.remove(tag);
        }
        services.watchdog().forget(tag);
        report(new FromAgent.Done());
    }
}
