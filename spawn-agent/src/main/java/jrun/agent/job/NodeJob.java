package jrun.agent.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.agent.Refusal;
import jrun.agent.cleanup.Mark;
import jrun.agent.cleanup.Scratch;
import jrun.agent.cleanup.Sweeper;
import jrun.agent.inspect.JobView;
import jrun.agent.pmi.JobPmi;
import jrun.agent.pmi.PmiOwner;
import jrun.linux.Births;
import jrun.linux.Child;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.OsText;
import jrun.linux.Pidfd;
import jrun.linux.Proc;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.PhaseChange;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** This node's part of one job, from Prepare to Done. */
public final class NodeJob implements PmiOwner {
    /** After the last rank, its children (a tee, say) get this long to finish the output. */
    private static final long LINGER_MILLIS = 1000;

    private static final long LINGER_BYTES = 16 << 20;

    private enum Stage {
        WAITING,
        RUNNING,
        LINGERING,
        SWEEPING
    }

    private record Running(JobSpec.Rank spec, Child process, int pidfd, List<JobOutput.Stream> streams) {}

    private final JobSpec spec;
    private final NodeServices services;
    private final EventLoop loop;
    private final Consumer<FromAgent.News> coordinator;
    private final Mark mark;
    private final JobOutput output;
    private final JobInput input;
    private final Map<Integer, Running> running = new LinkedHashMap<>();
    private final byte[] vmstatAtStart = Proc.bytes("/proc/vmstat");
    private final Births births = Births.fromNow();
    private List<PhaseChange> unsentChanges = new ArrayList<>();
    private Stage stage = Stage.WAITING;
    private @Nullable Preloader preloader;
    private @Nullable RankStarter starter;
    private @Nullable JobPmi pmi;
    private EventLoop.@Nullable Timer linger;
    private boolean ending;
    private boolean hasScratch;

    public NodeJob(JobSpec spec, NodeServices services, Consumer<FromAgent.News> coordinator) {
        this.spec = spec;
        this.services = services;
        this.loop = services.loop();
        this.coordinator = coordinator;
        mark = Mark.fresh(spec.name());
        output = new JobOutput(
                loop, spec.layout().nodes().size(), spec.layout().size() == 1, this::report, this::outputEnded);
        input = new JobInput(loop, bytes -> report(new FromAgent.InputTaken(bytes)));
    }

    public void prepare() {
        orRefuse(() -> {
            services.watchdog().guard(mark);
            if (spec.settings().preload().isEmpty()) {
                getReady(spec.programs());
                return;
            }
            try {
                preloader = new Preloader(
                        scratchDirectory().resolve("files"), spec.settings().preload());
            } catch (IOException failure) {
                throw new Refusal(Refusal.CANNOT_LAUNCH, String.valueOf(failure.getMessage()));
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
        starter = new RankStarter(spec, programs, services.login(), mark);
        pmi = services.pmi().open(spec, this);
        report(new FromAgent.Prepared());
    }

    public void obey(ToAgent.Order order) {
        switch (order) {
            case ToAgent.Start() -> start();
            case ToAgent.Input given -> input.add(given.bytes());
            case ToAgent.Preload given -> orRefuse(() -> preload(given.bytes()));
            case ToAgent.OutputTaken taken -> output.taken(taken.bytes());
            case ToAgent.Signal forwarded -> forward(forwarded.signal());
            case ToAgent.End end -> end(end.signal());
            case ToAgent.Pmi carried -> {
                if (pmi != null) {
                    pmi.deliver(carried.message());
                }
            }
        }
    }

    /** Nobody is left to take the output, and ranks must not wait for that. */
    public void discardOutput() {
        output.taken(1L << 50);
    }

    public JobView view() {
        var pids = new TreeMap<Integer, Integer>();
        running.forEach((rank, process) -> pids.put(rank, process.process.pid()));
        return new JobView(pids, () -> pmi == null ? Map.of() : pmi.keys());
    }

    @Override
    public void progressed(PhaseChange change) {
        if (unsentChanges.isEmpty()) {
            loop.defer(this::sendChanges);
        }
        unsentChanges.add(change);
    }

    @Override
    public void report(FromAgent.News news) {
        sendChanges();
        coordinator.accept(news);
    }

    @Override
    public Path scratchDirectory() throws IOException {
        hasScratch = true;
        return Scratch.create(mark);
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
        } catch (Refusal | SystemCallException failure) {
            int status = failure instanceof Refusal refusal ? refusal.status() : Refusal.CANNOT_LAUNCH;
            report(new FromAgent.Refused(status, String.valueOf(failure.getMessage())));
        }
    }

    private void start() {
        if (stage != Stage.WAITING) {
            return;
        }
        stage = Stage.RUNNING;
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
        lingerIfAllExited();
    }

    private int startRank(int localRank) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        Map<String, String> environment = Objects.requireNonNull(starter).environment(localRank);
        var inherited = new ArrayList<Integer>();
        try {
            inherited.add(stdinOf(rank));
            var streams = new ArrayList<JobOutput.Stream>();
            for (boolean stderr : new boolean[] {false, true}) {
                Fd.Pair pipe = Fd.pipe();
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
            Child process = starter.start(localRank, environment, descriptors);
            watch(new Running(rank, process, Pidfd.open(process.pid()), streams));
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
        input.feed(pipe.write());
        return pipe.read();
    }

    private void watch(Running rank) {
        if (rank.pidfd < 0) {
            rank.process.signal(Signals.KILL);
            rank.process.reap();
            throw new SystemCallException("pidfd_open (Linux 5.3 or later)", -rank.pidfd);
        }
        running.put(rank.spec.rank(), rank);
        loop.onReadable(rank.pidfd, () -> reapIfEnded(rank));
    }

    private void reapIfEnded(Running rank) {
        if (!rank.process.hasEnded()) {
            return;
        }
        ExitStatus status = rank.process.await();
        rank.process.reap();
        loop.close(rank.pidfd);
        running.remove(rank.spec.rank());
        Objects.requireNonNull(pmi).exited(rank.spec.rank(), status.shellCode() == 0);
        rank.streams.forEach(JobOutput.Stream::drain);
        boolean outOfMemory = status.signal() == Signals.KILL
                && !Proc.field(OsText.decode(vmstatAtStart), "oom_kill ")
                        .equals(Proc.field(Proc.text("/proc/vmstat"), "oom_kill "));
        report(new FromAgent.Exited(rank.spec.rank(), status, ending, outOfMemory));
        lingerIfAllExited();
    }

    private void forward(int signal) {
        for (Running rank : running.values()) {
            // SIGINT that does not end the job is meant for the debugger.
            if (signal != Signals.INT || rank.spec.wrapper() == JobSpec.Wrapper.GDB_INTERACTIVE) {
                rank.process.signal(signal);
            }
        }
    }

    private void end(int signal) {
        // A rank that has already ended did so by itself, and may be the first cause.
        List.copyOf(running.values()).forEach(this::reapIfEnded);
        ending = true;
        for (Running rank : running.values()) {
            rank.process.signal(signal);
            rank.process.signal(Signals.CONT);
        }
        if (stage == Stage.WAITING || (stage == Stage.LINGERING && signal == Signals.KILL)) {
            sweep();
        }
    }

    private void lingerIfAllExited() {
        if (running.isEmpty() && stage == Stage.RUNNING) {
            stage = Stage.LINGERING;
            if (output.hasEnded()) {
                sweep();
            } else {
                linger(output.total() + LINGER_BYTES);
            }
        }
    }

    private void linger(long lastByte) {
        long before = output.total();
        linger = loop.after(ending || spec.settings().leaveChildren() ? LINGER_MILLIS / 5 : LINGER_MILLIS, () -> {
            // A child held up by a slow reader has not had its time yet.
            boolean heldUp = output.isPaused() || output.total() - before > Fd.CHUNK;
            if (heldUp && output.total() < lastByte) {
                linger(lastByte);
            } else {
                sweep();
            }
        });
    }

    private void outputEnded() {
        if (stage == Stage.LINGERING) {
            sweep();
        }
    }

    private void sweep() {
        stage = Stage.SWEEPING;
        preloader = null;
        if (linger != null) {
            linger.cancel();
        }
        sweepRound(Sweeper.ROUNDS);
    }

    private void sweepRound(int roundsLeft) {
        if (!spec.settings().leaveChildren() && mark.killBearers(births) && roundsLeft > 0) {
            loop.after(Sweeper.PAUSE_MILLIS, () -> sweepRound(roundsLeft - 1));
            return;
        }
        output.close();
        input.close();
        if (pmi != null) {
            pmi.close();
        }
        if (hasScratch) {
            Scratch.remove(mark);
        }
        services.watchdog().forget(mark);
        report(new FromAgent.Done());
    }
}
