package jrun.diagnostics.monitor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import jrun.coordinator.job.RunningJob;
import jrun.diagnostics.format.Format;
import jrun.diagnostics.query.FanOut;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.protocol.HostRanges;
import jrun.protocol.NodeFacts;
import jrun.protocol.Question;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/**
 * Asks a running job's agents what its ranks are doing, for one report. An agent that fails to answer once is not
 * waited for again.
 */
public final class JobInspector {
    /** Each node holds all shared keys, so more of them only add what has been put since the last barrier. */
    private static final int MOST_NODES_FOR_KEYS = 32;

    private static final Duration STACK_SLACK = Duration.ofSeconds(3);

    /** A rank gets no answer from another host of its job. */
    public record Stuck(RankView rank, String host, Question.Endpoint endpoint) {}

    /** A node's part of one world. */
    private record Part(int world, int agent) {}

    private final RunningJob job;
    private final Snapshot snapshot;
    private final Duration timeout;
    private final Map<Part, List<RankView>> parts = new LinkedHashMap<>();
    private final FanOut<Part> fanOut = new FanOut<>(this::host);
    private @Nullable Map<RankView, RankActivity> activities;
    private @Nullable List<Stuck> stuck;

    public JobInspector(RunningJob job, Snapshot snapshot, Duration timeout) {
        this.job = job;
        this.snapshot = snapshot;
        this.timeout = timeout;
        for (Snapshot.Ranks world : snapshot.worlds()) {
            parts.putAll(Format.groups(world.ranks(), rank -> new Part(world.number(), rank.agent())));
        }
        parts.keySet().removeIf(part -> part.agent < 0);
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** Of all worlds, in order. */
    public List<RankView> ranks() {
        return snapshot.worlds().stream()
                .flatMap(world -> world.ranks().stream())
                .toList();
    }

    boolean hasSeveralHosts() {
        return parts.keySet().stream().map(Part::agent).distinct().count() > 1;
    }

    /** Which hosts have not answered so far, a line for each reason. */
    public List<String> silence() {
        return Format.groups(fanOut.silent().entrySet(), Map.Entry::getValue).entrySet().stream()
                .map(group -> HostRanges.fold(
                                group.getValue().stream().map(Map.Entry::getKey).toList()) + ": " + group.getKey())
                .toList();
    }

    public Map<RankView, RankActivity> activities() {
        if (activities == null) {
            activities = byRank(
                    ask(parts.keySet(), Question.Activities::new, Reply.Activities.class, timeout),
                    Reply.Activities::ranks);
        }
        return activities;
    }

    /** In the order of the ranks. This stops each for a moment. */
    public Map<RankView, RankStack> stacks(Duration budget) {
        // Finds the agents that are silent, at the cost of a much shorter wait.
        ask(parts.keySet(), _ -> new Question.Clock(), Reply.Clock.class, timeout);
        return byRank(
                ask(
                        parts.keySet(),
                        number -> new Question.Stacks(number, budget),
                        Reply.Stacks.class,
                        budget.plus(STACK_SLACK)),
                Reply.Stacks::ranks);
    }

    /** None in a job that has shown no sign of MPI, or that has one host. */
    public List<Stuck> stuckConnections() {
        if (stuck == null) {
            stuck = hasSeveralHosts() && ranks().stream().anyMatch(Stall::hasContacted) ? findStuck() : List.of();
        }
        return stuck;
    }

    public Map<String, String> keys() {
        var keys = new TreeMap<String, String>();
        for (Snapshot.Ranks world : snapshot.worlds()) {
            List<Part> asked = parts.keySet().stream()
                    .filter(part -> part.world == world.number())
                    .limit(MOST_NODES_FOR_KEYS)
                    .toList();
            ask(asked, Question.Keys::new, Reply.Keys.class, timeout).forEach((part, reply) -> {
                int index = ranksOf(part).getFirst().world();
                reply.values().forEach((key, value) -> keys.put((index == 0 ? "" : index + ":") + key, value));
            });
        }
        return keys;
    }

    /** By host. */
    public Map<String, NodeFacts> nodes() {
        var nodes = new LinkedHashMap<String, NodeFacts>();
        ask(parts.keySet(), _ -> new Question.Node(List.of()), Reply.Node.class, timeout)
                .forEach((part, reply) -> nodes.put(host(part), reply.facts()));
        return nodes;
    }

    private List<Stuck> findStuck() {
        Map<Part, Reply.Connections> replies =
                ask(parts.keySet(), Question.Connections::new, Reply.Connections.class, timeout);
        var owners = new HashMap<String, String>();
        replies.forEach((part, reply) -> reply.addresses().forEach(address -> owners.put(address, host(part))));
        var found = new ArrayList<Stuck>();
        replies.forEach((part, reply) -> {
            for (RankView rank : ranksOf(part)) {
                for (Question.Endpoint peer : reply.unanswered().getOrDefault(rank.rank(), List.of())) {
                    String owner = owners.get(peer.address());
                    if (owner != null && !reply.addresses().contains(peer.address())) {
                        found.add(new Stuck(rank, owner, peer));
                    }
                }
            }
        });
        return found;
    }

    private <R, V> Map<RankView, V> byRank(Map<Part, R> replies, Function<R, Map<Integer, V>> values) {
        var byRank = new TreeMap<RankView, V>(
                Comparator.comparingInt(RankView::world).thenComparingInt(RankView::rank));
        replies.forEach((part, reply) -> {
            for (RankView rank : ranksOf(part)) {
                V value = values.apply(reply).get(rank.rank());
                if (value != null) {
                    byRank.put(rank, value);
                }
            }
        });
        return byRank;
    }

    private <R> Map<Part, R> ask(Collection<Part> whom, IntFunction<Question> question, Class<R> kind, Duration limit) {
        return fanOut.ask(whom, part -> job.ask(part.agent, question.apply(part.world), limit), kind);
    }

    private List<RankView> ranksOf(Part part) {
        return Objects.requireNonNull(parts.get(part));
    }

    private String host(Part part) {
        return ranksOf(part).getFirst().host();
    }
}
