package jrun.diagnostics.status;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.control.SocketRegistry;
import jrun.diagnostics.format.Format;
import jrun.linux.Installation;
import jrun.model.text.UsageException;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/**
 * The status of all of this user's coordinators on this host, collected through their sockets.
 *
 * @param warnings about those that could not be asked
 */
public record StatusCollector(List<CoordinatorStatus> coordinators, List<String> warnings) {
    private static final long SUMMARY_MILLIS = 3000;

    /** Details are asked for in a second round, so that the long wait for them is never spent on a stopped process. */
    public static StatusCollector take(@Nullable String wanted, boolean keys, boolean stacks) {
        var warnings = new ArrayList<String>();
        List<CoordinatorStatus> statuses = ask("", new Query(List.of(), false, false), SUMMARY_MILLIS, warnings);
        String prefix = Objects.requireNonNullElse(wanted, "");
        List<String> ids = statuses.stream()
                .flatMap(status -> status.jobs().stream())
                .map(CoordinatorStatus.Job::id)
                .filter(id -> id.startsWith(prefix))
                .toList();
        if (wanted != null && ids.size() > 1) {
            throw new UsageException("more than one job starts with " + prefix + ": " + String.join(", ", ids));
        }
        boolean detailed = ids.size() == 1 || keys || stacks;
        var coordinators = new ArrayList<CoordinatorStatus>();
        for (CoordinatorStatus status : statuses) {
            long jobs =
                    status.jobs().stream().filter(job -> ids.contains(job.id())).count();
            CoordinatorStatus fullest = status;
            if (detailed && jobs > 0) {
                String socket = (status.resident() ? SocketRegistry.POOL : SocketRegistry.JOB) + status.pid() + ".";
                long millis = jobs
                        * StatusService.AGENT_TIMEOUT
                                .multipliedBy(5)
                                .plus(StatusService.STACK_BUDGET)
                                .toMillis();
                fullest = ask(socket, new Query(ids, keys, stacks), millis, warnings).stream()
                        .findFirst()
                        .orElse(status);
            }
            coordinators.add(new CoordinatorStatus(
                    fullest.pid(),
                    fullest.resident() && wanted == null,
                    fullest.agents(),
                    fullest.jobs().stream()
                            .filter(job -> ids.contains(job.id()))
                            .toList()));
        }
        return new StatusCollector(coordinators, warnings);
    }

    List<CoordinatorStatus> pools() {
        return coordinators.stream().filter(CoordinatorStatus::resident).toList();
    }

    /** The oldest first, each with the pid of its coordinator. */
    public List<Map.Entry<CoordinatorStatus.Job, Integer>> jobs() {
        return coordinators.stream()
                .flatMap(status -> status.jobs().stream().map(job -> Map.entry(job, status.pid())))
                .sorted(Comparator.comparingLong(entry -> -entry.getKey().ageNanos()))
                .toList();
    }

    private static List<CoordinatorStatus> ask(String sockets, Query query, long millis, List<String> warnings) {
        var statuses = new ArrayList<CoordinatorStatus>();
        byte[] question = ControlConnection.withBuild(Codec.toBytes(Query.class, query));
        for (ByteBuffer answer : SocketRegistry.askAll(sockets, ControlConnection.QUERY, question, millis)) {
            String build = answer == null ? "" : ControlConnection.takeBuild(answer);
            if (answer == null) {
                warnings.add(
                        "one jrun process does not answer, so its jobs are not shown; it may be stopped by Ctrl-Z");
            } else if (!build.equals(Installation.build())) {
                warnings.add("one jrun process is of build " + Format.printable(build)
                        + ", so its jobs are not shown; use that build's jrun status");
            } else {
                statuses.add(Codec.decode(CoordinatorStatus.class, answer));
            }
        }
        return statuses;
    }
}
