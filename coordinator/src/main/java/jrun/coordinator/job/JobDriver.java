package jrun.coordinator.job;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.bootstrap.Logins;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.pool.Agents;
import jrun.coordinator.pool.PoolListener;
import jrun.coordinator.streams.Chunk;
import jrun.coordinator.streams.Console;
import jrun.coordinator.streams.InputPump;
import jrun.coordinator.streams.OutputPump;
import jrun.coordinator.streams.PreloadFiles;
import jrun.coordinator.streams.WriteDeadline;
import jrun.linux.Entropy;
import jrun.linux.Signals;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.lifecycle.Effect;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.InputSource;
import jrun.model.lifecycle.Job;
import jrun.model.lifecycle.JobSpecFactory;
import jrun.model.lifecycle.Milestone;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.model.lifecycle.TimeLimit;
import jrun.model.placement.SpawnPlacer;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** Feeds a {@link Job} its events on the coordinator's loop, and performs its effects. */
public final class JobDriver implements PoolListener, RunningJob {
    /** Well under the smallest window, and enough that a job with little output is never answered at all. */
    private static final int ACKNOWLEDGE_BYTES = 4096;

    private static final Duration TOPOLOGY_TIMEOUT = Duration.ofSeconds(30);

    private final Agents pool;
    private final Loop loop;
    private final Logins logins;
    private final CallerProcess caller;
    private final Console console;
    private final JobObserver observer;
    private final @Nullable Consumer<Milestone> tracer;
    private final @Nullable PreloadFiles files;
    private final Job job;
    private final OutputPump output;
    private final ArrayDeque<Event> events = new ArrayDeque<>();
    private final List<Future<?>> timers = new ArrayList<>();
    private final Map<Long, NodeOutput> senders = new HashMap<>();
    private final WriteDeadline writeDeadline;
    private final Duration grace;
    /** What would end the job on every node that has heard of it. */
    private final List<Effect.Send> kills = new ArrayList<>();

    private final CountDownLatch ended = new CountDownLatch(1);
    private final Map<InputSource, InputPump> inputs = new EnumMap<>(InputSource.class);
    private volatile Effect.Finish finish = new Effect.Finish(null, null);

    /** One node's part of one world. The output's thread calls it. */
    private final class NodeOutput implements Chunk.Sender {
        private final int agent;
        private final int number;
        private int unacknowledged;

        NodeOutput(int agent, int number) {
            this.agent = agent;
            this.number = number;
        }

        @Override
        public void taken(int bytes) {
            unacknowledged += bytes;
            if (unacknowledged >= ACKNOWLEDGE_BYTES) {
                order(agent, number, new ToAgent.OutputTaken(unacknowledged));
                unacknowledged = 0;
            }
        }

        @Override
        public void continueLine(int rank, boolean stderr) {
            order(agent, number, new ToAgent.ContinueLine(rank, stderr));
        }
    }

    JobDriver(
            Agents pool,
            Logins logins,
            JobRequest request,
            CallerProcess caller,
            Console console,
            WriteDeadline writeDeadline,
            JobObserver observer)
            throws IOException {
        this.writeDeadline = writeDeadline;
        grace = request.ending().grace();
        this.pool = pool;
        this.loop = pool.loop();
        this.logins = logins;
        this.caller = caller;
        this.console = console;
        this.observer = observer;
        tracer = observer.tracer();
        Map<String, String> environment = caller.caller().environment();
        List<String> extras = request.preload();
        files = extras == null ? null : new PreloadFiles(request.programs(), extras, caller.caller());
        job = new Job(
                HexFormat.of().formatHex(Entropy.bytes(4)),
                HexFormat.of().formatHex(Entropy.bytes(8)),
                new JobSpecFactory(
                        request,
                        environment,
                        caller.attributes(),
                        tracer != null,
                        files == null ? List.of() : files.list()),
                () -> pool.newWorld(this));
        output = new OutputPump(
                request, console, caller, writeDeadline, lost -> post(new Event.Cancel(outputFailure(lost))));
    }

    public OutputPump output() {
        return output;
    }

    public void begin() {
        post(new Event.Begin());
        output.open(() -> post(new Event.OutputOpened()));
    }

    public void post(Event event) {
        loop.execute(() -> handle(event));
    }

    /**
     * Call it after the end. It waits for the output. The first failure gives the exit status, and all are reported.
     */
    public List<Failure> failures() {
        output.drain();
        var failures = new ArrayList<Failure>();
        IOException unwritable = output.failure();
        for (Failure failure : Arrays.asList(
                finish.failure(), finish.endedBy(), unwritable == null ? null : outputFailure(unwritable))) {
            if (failure != null && !failures.contains(failure)) {
                failures.add(failure);
            }
        }
        return failures;
    }

    @Override
    public boolean awaitEnd(long millis) {
        try {
            return ended.await(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    @Override
    public Snapshot snapshot() {
        return CompletableFuture.supplyAsync(() -> job.snapshot(System.nanoTime()), loop)
                .join();
    }

    @Override
    public CompletableFuture<Reply> ask(int agent, Question question, Duration timeout) {
        return pool.ask(agent, question, timeout);
    }

    @Override
    public void write(String text) {
        output.say(text);
    }

    @Override
    public void showProgress(String line) {
        output.showProgress(line);
    }

    @Override
    public void cancel(Failure why) {
        writeDeadline.endsIn(grace);
        post(new Event.Cancel(why));
    }

    @Override
    public void ready(Host host, Agent agent) {
        handle(new Event.HostReady(host, agent));
    }

    @Override
    public void failed(Host host, LoginFailure why) {
        handle(new Event.HostFailed(host, why));
    }

    @Override
    public void progressed(Host host, Step step) {
        if (tracer != null) {
            tracer.accept(new Milestone(System.nanoTime(), Milestone.Kind.LOGIN, host.name(), 0, -1, step.text()));
        }
    }

    @Override
    public void lost(int agent, String why) {
        handle(new Event.AgentLost(agent, why));
    }

    @Override
    public void news(int agent, FromAgent.OfWorld message) {
        if (message.news() instanceof FromAgent.Output bytes) {
            carry(agent, message.world(), bytes);
        } else if (message.news() instanceof FromAgent.OutputDropped dropped) {
            output.dropped(dropped.bytes());
        } else {
            handle(new Event.FromNode(agent, message));
        }
    }

    private void carry(int agent, int number, FromAgent.Output piece) {
        RankView rank = job.rank(number, piece.rank());
        if (rank == null) {
            return;
        }
        NodeOutput sender = senders.computeIfAbsent((long) number << 32 | agent, _ -> new NodeOutput(agent, number));
        output.write(
                new Chunk(rank.world(), rank.rank(), rank.host(), piece.stderr(), piece.bytes(), piece.last(), sender));
    }

    private void order(int agent, int number, ToAgent.JobCommand order) {
        loop.execute(() -> pool.send(agent, new ToAgent.ForWorld(number, order)));
    }

    /** An effect can cause an event at once, which has to wait until the effects before it are performed. */
    private void handle(Event event) {
        events.add(event);
        if (events.size() == 1) {
            for (Event next = event; next != null; next = events.peek()) {
                try {
                    if (ended.getCount() > 0) {
                        job.on(next, System.nanoTime()).forEach(this::perform);
                    }
                } catch (RuntimeException bug) {
                    abort(bug);
                }
                events.remove();
            }
        }
    }

    /** After a bug the job's state cannot be trusted to end it, so its nodes are told directly. Other jobs go on. */
    private void abort(RuntimeException bug) {
        kills.forEach(this::perform);
        perform(new Effect.Finish(new Failure.Internal(bug), null));
    }

    private void perform(Effect effect) {
        switch (effect) {
            case Effect.Send send -> {
                if (send.message() instanceof ToAgent.Prepare(JobSpec spec)) {
                    kills.add(new Effect.Send(
                            send.agent(), new ToAgent.ForWorld(spec.world(), new ToAgent.End(Signals.KILL))));
                }
                pool.send(send.agent(), send.message());
            }
            case Effect.Acquire acquire -> pool.acquire(acquire.hosts(), logins, this);
            case Effect.AskTopology ask ->
                pool.ask(ask.agent(), new Question.Hardware(), TOPOLOGY_TIMEOUT)
                        .thenAccept(reply -> post(new Event.TopologyKnown(ask.host(), reply)));
            case Effect.Read read -> read(read.source());
            case Effect.ReadHostfiles read -> inBackground("hostfiles", () -> readHostfiles(read));
            case Effect.Inspect inspect -> inBackground("inspection", () -> inspect(inspect.limit()));
            case Effect.WakeAt wake ->
                timers.add(loop.timer(
                        Math.ceilDiv(wake.nanos() - System.nanoTime(), 1_000_000), () -> handle(new Event.Tick())));
            case Effect.Warn warn -> output.say(Console.formatted(warn.text()));
            case Effect.Trace trace -> {
                if (tracer != null) {
                    tracer.accept(trace.milestone());
                }
            }
            case Effect.Abandon abandon -> pool.abandon(abandon.agent());
            case Effect.Finish last -> {
                pool.leave(this);
                timers.forEach(timer -> timer.cancel(false));
                inputs.values().forEach(InputPump::stop);
                finish = last;
                ended.countDown();
            }
        }
    }

    private void read(InputSource source) {
        if (source == InputSource.STDIN && caller.stdinIsEmpty()) {
            handle(new Event.InputRead(source, new byte[0]));
            return;
        }
        inputs.computeIfAbsent(
                        source,
                        _ -> new InputPump(
                                source == InputSource.STDIN ? console::read : Objects.requireNonNull(files),
                                bytes -> post(new Event.InputRead(source, bytes)),
                                lost -> post(new Event.Cancel(
                                        new Failure.InputUnreadable(source, String.valueOf(lost.getMessage()))))))
                .request();
    }

    private void inBackground(String name, Supplier<Event> work) {
        Loop.background(name, () -> {
            try {
                post(work.get());
            } catch (RuntimeException bug) {
                cancel(new Failure.Internal(bug));
            }
        });
    }

    private Event readHostfiles(Effect.ReadHostfiles wanted) {
        var hostfiles = new HashMap<String, SpawnPlacer.Hostfile>();
        for (String path : wanted.paths()) {
            try {
                hostfiles.put(
                        path,
                        new SpawnPlacer.Hostfile(
                                new CallerFiles(caller.caller()).hostfile(path).slots(), null));
            } catch (UsageException mistake) {
                hostfiles.put(path, new SpawnPlacer.Hostfile(List.of(), mistake));
            }
        }
        return new Event.HostfilesRead(wanted.spawn(), hostfiles);
    }

    private Event inspect(TimeLimit limit) {
        Event.Inspected result = observer.inspect(limit);
        if (result.report() != null) {
            writeDeadline.endsIn(grace);
        }
        return result;
    }

    private static Failure outputFailure(IOException lost) {
        return Console.isBrokenPipe(lost)
                ? new Failure.ReaderGone()
                : new Failure.OutputUnwritable(String.valueOf(lost.getMessage()));
    }
}
