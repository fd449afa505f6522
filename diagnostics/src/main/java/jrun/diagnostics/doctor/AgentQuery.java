package jrun.diagnostics.doctor;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import jrun.coordinator.pool.Agents;
import jrun.diagnostics.query.FanOut;
import jrun.model.hosts.Agent;
import jrun.protocol.Question;
import jrun.protocol.Reply;

/** Puts questions to all hosts at once. A host that fails to answer one is asked no more. */
final class AgentQuery {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Agents pool;
    private final Map<String, Agent> agents;
    private final FanOut<String> fanOut = new FanOut<>(host -> host);

    /** {@code agents} is by host. */
    AgentQuery(Agents pool, Map<String, Agent> agents) {
        this.pool = pool;
        this.agents = agents;
    }

    <R> Map<String, R> ask(Function<String, Question> question, Class<R> kind) {
        return ask(question, kind, TIMEOUT);
    }

    <R> Map<String, R> ask(Function<String, Question> question, Class<R> kind, Duration timeout) {
        return fanOut.ask(agents.keySet(), host -> send(host, question.apply(host), timeout), kind);
    }

    Map<String, ClockCheck.Reading> readClocks() {
        long asked = System.currentTimeMillis();
        var answered = new ConcurrentHashMap<String, Long>();
        Function<String, CompletableFuture<Reply>> timed = host -> send(host, new Question.Clock(), TIMEOUT)
                .whenComplete((_, _) -> answered.put(host, System.currentTimeMillis()));
        var readings = new LinkedHashMap<String, ClockCheck.Reading>();
        fanOut.ask(agents.keySet(), timed, Reply.Clock.class)
                .forEach((host, clock) -> readings.put(
                        host,
                        new ClockCheck.Reading(
                                asked, clock.epochMillis(), Objects.requireNonNull(answered.get(host)))));
        return readings;
    }

    List<Finding> silences() {
        return Finding.fold(
                "agent",
                fanOut.silent(),
                reason -> Finding.Verdict.failure(
                        reason, "Look for a stuck file system or name service there, or for an overloaded host."));
    }

    private CompletableFuture<Reply> send(String host, Question question, Duration timeout) {
        return pool.ask(Objects.requireNonNull(agents.get(host)).number(), question, timeout);
    }
}
