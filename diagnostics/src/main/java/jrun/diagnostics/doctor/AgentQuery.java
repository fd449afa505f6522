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
import jrun.model.hosts.Agent;
import jrun.protocol.Question;
import jrun.protocol.Reply;

/** Puts questions to all hosts at once. A host that fails to answer one is asked no more. */
final class AgentQuery {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Agents pool;
    private final Map<String, Agent> agents;
    private final Map<String, String> silent = new LinkedHashMap<>();

    /** {@code agents} is by host. */
    AgentQuery(Agents pool, Map<String, Agent> agents) {
        this.pool = pool;
        this.agents = agents;
    }

    <R> Map<String, R> ask(Function<String, Question> question, Class<R> kind) {
        return ask(question, kind, PATIENCE);
    }

    <R> Map<String, R> ask(Function<String, Question> question, Class<R> kind, Duration patience) {
        return collect(send(question, patience), kind);
    }

    Map<String, ClockCheck.Reading> readClocks() {
        long asked = System.currentTimeMillis();
        Map<String, CompletableFuture<Reply>> pending = send(_ -> new Question.Clock(), PATIENCE);
        var answered = new ConcurrentHashMap<String, Long>();
        pending.replaceAll(
                (host, reply) -> reply.whenComplete((_, _) -> answered.put(host, System.currentTimeMillis())));
        var readings = new LinkedHashMap<String, ClockCheck.Reading>();
        collect(pending, Reply.Clock.class)
                .forEach((host, clock) -> readings.put(
                        host,
                        new ClockCheck.Reading(
                                asked, clock.epochMillis(), Objects.requireNonNull(answered.get(host)))));
        return readings;
    }

    List<Finding> silences() {
        return Finding.fold(
                "agent",
                silent,
                reason -> Finding.Verdict.failure(
                        reason, "Look for a stuck file system or name service there, or for an overloaded host."));
    }

    private Map<String, CompletableFuture<Reply>> send(Function<String, Question> question, Duration patience) {
        var pending = new LinkedHashMap<String, CompletableFuture<Reply>>();
        agents.forEach((host, agent) -> {
            if (!silent.containsKey(host)) {
                pending.put(host, pool.ask(agent.number(), question.apply(host), patience));
            }
        });
        return pending;
    }

    private <R> Map<String, R> collect(Map<String, CompletableFuture<Reply>> pending, Class<R> kind) {
        var replies = new LinkedHashMap<String, R>();
        pending.forEach((host, reply) -> {
            if (reply.join() instanceof Reply.Unavailable(String reason)) {
                silent.put(host, reason);
            } else {
                replies.put(host, kind.cast(reply.join()));
            }
        });
        return replies;
    }
}
