package jrun.agent.inspect;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import jrun.agent.spawn.NodeLogin;
import jrun.protocol.JobSpec;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Answers the coordinator's questions. Whatever can block runs on a few threads, which end when they are idle. */
public final class Inspector {
    private static final int THREADS = 8;
    private static final int MOST_WAITING = 256;
    private static final ThreadPoolExecutor WORKERS = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(MOST_WAITING),
            Thread.ofPlatform().daemon().name("inspect").factory());

    static {
        WORKERS.allowCoreThreadTimeOut(true);
    }

    private interface Work {
        Reply run() throws IOException;
    }

    private Inspector() {}

    /** Called on the agent's loop, the only place where {@code jobs} may be used. Any thread may give the reply. */
    public static void answer(
            Question question, IntFunction<@Nullable JobView> jobs, NodeLogin login, Consumer<Reply> reply) {
        switch (question) {
            case Question.Keys(int world) -> {
                JobView view = jobs.apply(world);
                reply.accept(
                        new Reply.Keys(view == null ? Map.of() : view.keys().get()));
            }
            case Question.Clock() -> reply.accept(new Reply.Clock(System.currentTimeMillis()));
            case Question.Activities(int world) -> {
                Map<Integer, Integer> pids = pids(jobs.apply(world));
                inBackground(reply, () -> new Reply.Activities(Activities.sample(pids)));
            }
            case Question.Stacks(int world, Duration budget) -> {
                Map<Integer, Integer> pids = pids(jobs.apply(world));
                inBackground(reply, () -> new Reply.Stacks(Stacks.take(pids, budget)));
            }
            case Question.Connections(int world) -> {
                Map<Integer, Integer> pids = pids(jobs.apply(world));
                inBackground(reply, () -> new Reply.Connections(Network.addresses(), Network.unanswered(pids)));
            }
            case Question.Node(List<String> names) -> inBackground(reply, () -> new Reply.Node(NodeSurvey.take(names)));
            case Question.Program(JobSpec.Program program) ->
                inBackground(reply, () -> ProgramSurvey.take(program, login));
            case Question.Hardware() ->
                inBackground(reply, () -> new Reply.Hardware(TopologyReader.ofThisMachine(login.environment())));
            case Question.Listen() -> inBackground(reply, () -> new Reply.Listen(Network.listen()));
            case Question.Dial(List<Question.Endpoint> endpoints) ->
                inBackground(reply, () -> new Reply.Dial(Network.dial(endpoints)));
        }
    }

    private static Map<Integer, Integer> pids(@Nullable JobView job) {
        return job == null ? Map.of() : job.pids();
    }

    private static void inBackground(Consumer<Reply> reply, Work work) {
        try {
            WORKERS.execute(() -> reply.accept(attempt(work)));
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            reply.accept(new Reply.Unavailable("its agent has no thread to spare"));
        }
    }

    /** Looking at a job must never end it. */
    private static Reply attempt(Work work) {
        try {
            return work.run();
        } catch (IOException | RuntimeException | Error failure) {
            return new Reply.Unavailable("its agent could not look: " + failure.getMessage());
        }
    }
}
