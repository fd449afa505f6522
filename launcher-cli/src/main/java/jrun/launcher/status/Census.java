package jrun.launcher.status;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.launcher.diagnose.format.Words;
import jrun.launcher.request.Command;
import jrun.launcher.request.UsageException;
import jrun.launcher.resident.Frames;
import jrun.launcher.resident.Sockets;
import jrun.protocol.wire.Codec;

/**
 * What this user's coordinators on this host say.
 *
 * @param warnings about those that could not be asked
 */
record Census(List<Overview> coordinators, List<String> warnings) {
    private static final long OVERVIEW_MILLIS = 3000;

    /** Details are asked for in a second round, so that the long wait for them is never spent on a stopped process. */
    static Census take(Command.Status command) {
        var warnings = new ArrayList<String>();
        List<Overview> overviews = ask("", new Query(List.of(), false, false), OVERVIEW_MILLIS, warnings);
        String prefix = Objects.requireNonNullElse(command.job(), "");
        List<String> ids = overviews.stream()
                .flatMap(overview -> overview.jobs().stream())
                .map(Overview.Job::id)
                .filter(id -> id.startsWith(prefix))
                .toList();
        if (command.job() != null && ids.size() > 1) {
            throw new UsageException("more than one job starts with " + prefix + ": " + String.join(", ", ids));
        }
        boolean detailed = ids.size() == 1 || command.kvs() || command.stacks();
        var coordinators = new ArrayList<Overview>();
        for (Overview overview : overviews) {
            long jobs = overview.jobs().stream()
                    .filter(job -> ids.contains(job.id()))
                    .count();
            Overview fullest = overview;
            if (detailed && jobs > 0) {
                String socket = (overview.resident() ? Sockets.POOL : Sockets.JOB) + overview.pid() + ".";
                long millis = jobs
                        * StatusService.PATIENCE
                                .multipliedBy(5)
                                .plus(StatusService.STACK_BUDGET)
                                .toMillis();
                fullest = ask(socket, new Query(ids, command.kvs(), command.stacks()), millis, warnings).stream()
                        .findFirst()
                        .orElse(overview);
            }
            coordinators.add(new Overview(
                    fullest.pid(),
                    fullest.resident() && command.job() == null,
                    fullest.agents(),
                    fullest.jobs().stream()
                            .filter(job -> ids.contains(job.id()))
                            .toList()));
        }
        return new Census(coordinators, warnings);
    }

    List<Overview> pools() {
        return coordinators.stream().filter(Overview::resident).toList();
    }

    /** The oldest first, each with the pid of its coordinator. */
    List<Map.Entry<Overview.Job, Integer>> jobs() {
        return coordinators.stream()
                .flatMap(overview -> overview.jobs().stream().map(job -> Map.entry(job, overview.pid())))
                .sorted(Comparator.comparingLong(entry -> -entry.getKey().ageNanos()))
                .toList();
    }

    private static List<Overview> ask(String sockets, Query query, long millis, List<String> warnings) {
        var overviews = new ArrayList<Overview>();
        byte[] question = Envelope.seal(Codec.toBytes(Query.class, query));
        for (byte[] answer : Sockets.askAll(sockets, Frames.QUERY, question, millis)) {
            Envelope envelope = answer == null ? null : Envelope.open(answer);
            if (envelope == null) {
                warnings.add(
                        "one jrun process does not answer, so its jobs are not shown; it may be stopped by Ctrl-Z");
            } else if (!envelope.isOfThisBuild()) {
                warnings.add("one jrun process is of build " + Words.printable(envelope.build())
                        + ", so its jobs are not shown; use that build's jrun status");
            } else {
                overviews.add(Codec.decode(Overview.class, envelope.message()));
            }
        }
        return overviews;
    }
}
