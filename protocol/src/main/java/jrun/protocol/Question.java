package jrun.protocol;

import java.time.Duration;
import java.util.List;

/** What the coordinator can ask an agent about its node. Each has a {@link Reply} of the same name. */
public sealed interface Question {
    /** The keys that a job's ranks have published. */
    record Keys(int world) implements Question {}

    /** What a job's ranks are doing, as far as /proc tells. */
    record Activities(int world) implements Question {}

    /** The only question that touches the ranks: each is stopped for a moment. */
    record Stacks(int world, Duration budget) implements Question {}

    /** The TCP connections that a job's ranks try to open, and get no answer to. */
    record Connections(int world) implements Question {}

    /** The node's limits and devices, and the addresses that these names have there. */
    record Node(List<String> names) implements Question {}

    /** Whether a job could start. With an empty command, only the directory is looked at. */
    record Program(JobSpec.Program program) implements Question {}

    record Hardware() implements Question {}

    record Clock() implements Question {}

    /** Opens a TCP port for a few seconds, for other nodes to try. */
    record Listen() implements Question {}

    /** Connects to each and hangs up. */
    record Dial(List<Endpoint> endpoints) implements Question {}

    /** {@code address} is numeric. */
    record Endpoint(String address, int port) {}
}
