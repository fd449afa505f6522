package jrun.coordinator.job;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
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
import java.util.function.Function;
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
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.lifecycle.Effect;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Job;
import jrun.model.lifecycle.JobSpecFactory;
import jrun.model.lifecycle.Milestone;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.model.placement.SpawnPlacer;
import jrun.model.request.JobRequest;
import jrun.protocol.FromAgent;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** Feeds a {@link Job} its events on the coordinator's loop, and performs its effects. */
public final class JobDriver implements PoolListener, RunningJob {
    /** Well under the smallest window, and enough that a job with little output is never answered at all. */
    private static final int ACKNOWLEDGE_BYTES = 4096;

    private final Agents pool;
    private final Loop loop;
    private final Logins logins;
    private final CallerProcess caller;
    private final Console console;
    private final @Nullable Consumer<Milestone> tracer;
    private final @Nullable PreloadFiles files;
    private final Job job;
    private final OutputPump output;
    private final ArrayDeque<Event> events = new ArrayDeque<>();
    private final List<Future<?>> timers = new ArrayList<>();
    private final Map<Long, NodeOutput> senders = new HashMap<>();
    private final WriteDeadline writeDeadline;
    private final Duration grace;
    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable InputPump input;
    private int inputJob;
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
                order(List.of(agent), number, new ToAgent.OutputTaken(unacknowledged));
                unacknowledged = 0;
            }
        }

        @Override
        public void continueLine(int rank, boolean stderr) {
            order(List.of(agent), number, new ToAgent.ContinueLine(rank, stderr));
        }
    }

    JobDriver(
            Agents pool,
            Logins logins,
            JobRequest request,
            CallerProcess caller,
            Console console,
            WriteDeadline writeDeadline,
            @Nullable Consumer<Milestone> tracer)
            throws IOException {
        this.writeDeadline = writeDeadline;
        grace = request.ending().grace();
        this.pool = pool;
        this.loop = pool.loop();
        this.logins = logins;
        this.caller = caller;
        this.console = console;
        this.tracer = tracer;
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
                new SpawnPlacer(request, environment, file -> new CallerFiles(caller.caller())
                        .hostfile(file)
                        .slots()),
                () -> pool.newWorld(this));
        output = new OutputPump(
                request, console, caller, writeDeadline, lost -> post(new Event.Cancel(outputFailure(lost))));
    }

    public OutputPump output() {
        return output;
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
        } else if (message.news() instanceof FromAgent.InputTaken taken && input != null) {
            input.taken(agent, taken.bytes());
        } else {
            boolean takesNoMore =
                    message.news() instanceof FromAgent.Refused || message.news() instanceof FromAgent.Done;
            if (takesNoMore && input != null && message.world() == inputJob) {
                input.taken(agent, -1);
            }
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

    private void order(List<Integer> agents, int number, ToAgent.JobCommand order) {
        loop.execute(() -> agents.forEach(agent -> pool.send(agent, new ToAgent.ForWorld(number, order))));
    }

    /** An effect can cause an event at once, which has to wait until the effects before it are performed. */
    private void handle(Event event) {
        events.add(event);
        if (events.size() == 1) {
            for (Event next = event; next != null; next = events.peek()) {
                job.on(next, System.nanoTime()).forEach(this::perform);
                events.remove();
            }
        }
    }

    private void perform(Effect effect) {
        switch (effect) {
            case Effect.Send send -> pool.send(send.agent(), send.message());
            case Effect.Acquire acquire -> pool.acquire(acquire.hosts(), logins, this);
            case Effect.FeedInput feed -> feedInput(feed.world(), feed.agents());
            case Effect.SendFiles send ->
                pump(
                        "the files to preload",
                        Objects.requireNonNull(files),
                        send.world(),
                        send.agents(),
                        ToAgent.Preload::new);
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
                if (input != null) {
                    input.stop();
                }
                finish = last;
                ended.countDown();
            }
        }
    }

    private void feedInput(int number, List<Integer> agents) {
        if (caller.stdinIsEmpty()) {
            order(agents, number, new ToAgent.Input(new byte[0]));
        } else {
            pump("stdin", console::read, number, agents, ToAgent.Input::new);
        }
    }

    private void pump(
            String what,
            InputPump.Source source,
            int number,
            List<Integer> agents,
            Function<byte[], ToAgent.JobCommand> wrap) {
        if (input != null) {
            input.stop();
        }
        inputJob = number;
        input = new InputPump(
                source,
                agents,
                (readers, bytes) -> order(readers, number, wrap.apply(bytes)),
                lost -> post(new Event.Cancel(
                        new Failure.Stated(Failure.CANNOT_LAUNCH, "cannot read " + what + ": " + lost.getMessage()))));
        Loop.background("input", input);
    }

    private static Failure outputFailure(IOException lost) {
        return Console.isBrokenPipe(lost)
                ? new Failure.ReaderGone()
                : new Failure.Stated(Failure.CANNOT_LAUNCH, "cannot write the job's output: " + lost.getMessage());
    }
}
