package jrun.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The answers to a {@link Question}. Those about a job are empty once the node's part of it is over. */
public sealed interface Reply {
    record Keys(Map<String, String> values) implements Reply {}

    /** By rank. */
    record Activities(Map<Integer, RankActivity> ranks) implements Reply {}

    /** By rank. */
    record Stacks(Map<Integer, RankStack> ranks) implements Reply {}

    /** {@code addresses} are the node's own, and {@code unanswered} is by rank. */
    record Connections(List<String> addresses, Map<Integer, List<Question.Endpoint>> unanswered) implements Reply {}

    record Node(NodeFacts facts) implements Reply {}

    /** {@code refusal} is a reason and a remedy on two lines, or empty if the job could start. */
    record Program(
            boolean hasDirectory, String refusal, @Nullable ProgramFacts facts) implements Reply {}

    record Hardware(Topology topology) implements Reply {}

    record Clock(long epochMillis) implements Reply {}

    record Listen(int port) implements Reply {}

    /** For each endpoint in turn, what went wrong, or an empty string. */
    record Dial(List<String> troubles) implements Reply {}

    /** The agent could not answer, or did not in time. */
    record Unavailable(String reason) implements Reply {}
}
