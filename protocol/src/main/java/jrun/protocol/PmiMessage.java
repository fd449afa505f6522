package jrun.protocol;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node's PMI server and the job's hub tell each other. */
public sealed interface PmiMessage {
    /** Upwards, every rank of the node is in the barrier and has put this; downwards, all nodes' data. */
    record Barrier(byte[] data) implements PmiMessage {}

    /** A node's part in a PMIx collective, whose members may be of several jobs. Each node gives the same key. */
    record Gather(String key, List<Member> members, byte[] data) implements PmiMessage {}

    /** All parts joined, or null if a member's node has left. {@code serial} is unique in the launch. */
    record Gathered(String key, byte @Nullable [] data, int serial) implements PmiMessage {}

    /** Describes another job, before the first message that concerns it. */
    record NamespaceInfo(String job, Layout layout) implements PmiMessage {}

    /** The first of a node's ranks to begin with PMIx, or the first to begin with PMI-1 or PMI-2. */
    record Speaks(int rank, boolean pmix) implements PmiMessage {}

    /** A rank has long waited in MPI_Comm_accept or MPI_Comm_connect, perhaps together with every rank of its job. */
    record Unpaired(int rank, String call, boolean everyRank) implements PmiMessage {}

    /** A rank's command or the answer to it, when PMI is traced. */
    record Traced(int rank, String command) implements PmiMessage {}

    /** Asks the hub, or for a {@link Fetch} a node, for something. The {@link Result} carries the same number. */
    record Request(int number, int rank, Service service) implements PmiMessage {}

    /** {@code value} is null if the request failed. */
    record Result(int number, @Nullable String value) implements PmiMessage {}

    /** What a node cannot do alone. */
    sealed interface Service {}

    /** {@code once} withdraws the name when it has been looked up. */
    record Publish(String name, String value, boolean once) implements Service {}

    /** {@code patient} waits until the name is published. */
    record Lookup(String name, boolean patient) implements Service {}

    record Unpublish(String name) implements Service {}

    /** The result is the name of the new job. */
    record Spawn(List<Executable> executables, Map<String, String> preput) implements Service {}

    /** Asks for what a PMIx rank has put, which the hub gets from that rank's node. */
    record Fetch(Member owner) implements Service {}

    /** A rank of a job, or all its ranks. */
    record Member(String job, int rank) {
        public static final int ALL = -1;
    }

    /** One program of a {@link Spawn}. {@code info} uses MPI's own keys: wdir, path, host, hosts, hostfile. */
    record Executable(List<String> command, int count, Map<String, String> info, Map<String, String> variables) {}
}
