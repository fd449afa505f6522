package jrun.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node's PMI server and the job's hub tell each other. */
public sealed interface PmiMessage {
    /** Upwards, every rank of the node is in the barrier and has put this; downwards, all nodes' data. */
    record Barrier(byte[] data) implements PmiMessage {}

    /** A rank's command or the answer to it, when PMI is traced. */
    record Traced(int rank, String command) implements PmiMessage {}

    /** Asks the hub for something. The {@link Result} carries the same number. */
    record Request(int number, int rank, Service service) implements PmiMessage {}

    /** {@code value} is null if the request failed. */
    record Result(int number, @Nullable String value) implements PmiMessage {}

    /** What only the hub can do. */
    sealed interface Service {}

    record Publish(String name, String value) implements Service {}

    /** {@code patient} waits until the name is published. */
    record Lookup(String name, boolean patient) implements Service {}

    record Unpublish(String name) implements Service {}

    /** The result is the name of the new job. */
    record Spawn(List<Executable> executables, Map<String, String> preput) implements Service {}

    /** One program of a {@link Spawn}. */
    record Executable(List<String> command, int count, Map<String, String> info, Map<String, String> variables) {}
}
