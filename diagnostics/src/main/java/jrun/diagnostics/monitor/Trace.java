package jrun.diagnostics.monitor;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.caller.CallerProcess;
import jrun.diagnostics.format.Json;
import jrun.model.lifecycle.Milestone;
import jrun.model.text.UsageException;

/** A timeline in Chrome's trace event format: each host is a process, whose threads are its agent and its ranks. */
final class Trace {
    static final int MOST_COMMANDS = 500_000;

    private record Lane(String host, int world, int rank) {}

    private final String name;
    private final Path file;
    private final long began;
    private final Map<Lane, List<Milestone>> lanes = new LinkedHashMap<>();
    private long commands;

    /** Makes the file now, so that a bad name does not cost the user a whole run. */
    Trace(String name, CallerProcess caller, long began) {
        this.name = name;
        this.began = began;
        file = new CallerFiles(caller.caller()).path(name);
        try {
            if (!Files.exists(file)) {
                Files.newOutputStream(file).close();
                // A resident coordinator's own umask is not the caller's.
                Files.setAttribute(
                        file, "unix:mode", 0666 & ~caller.attributes().umask());
            } else if (Files.isDirectory(file) || !Files.isWritable(file)) {
                throw new IOException(Files.isDirectory(file) ? "it is a directory" : "permission denied");
            }
        } catch (IOException unwritable) {
            throw new UsageException(cannotWrite(unwritable));
        }
    }

    void add(Milestone step) {
        if (step.kind() != Milestone.Kind.PMI_COMMAND || ++commands <= MOST_COMMANDS) {
            lanes.computeIfAbsent(new Lane(step.host(), step.world(), step.rank()), _ -> new ArrayList<>())
                    .add(step);
        }
    }

    /** False if commands are left out. */
    boolean write() throws IOException {
        var hosts = new LinkedHashMap<String, Integer>();
        lanes.keySet().forEach(lane -> hosts.putIfAbsent(lane.host, hosts.size() + 1));
        var ordered = new ArrayList<>(lanes.keySet());
        ordered.sort(Comparator.comparingInt(Lane::world).thenComparingInt(Lane::rank));
        Iterable<Json> events = () -> Stream.concat(
                        hosts.entrySet().stream().map(host -> label("process_name", host.getKey(), host.getValue(), 0)),
                        IntStream.range(0, ordered.size()).boxed().flatMap(thread -> {
                            Lane lane = ordered.get(thread);
                            return events(
                                    lanes.getOrDefault(lane, List.of()), hosts.getOrDefault(lane.host, 0), thread + 1);
                        }))
                .iterator();
        try {
            new Json().with("displayTimeUnit", "ms").with("traceEvents", events).writeTo(Files.newBufferedWriter(file));
        } catch (IOException unwritable) {
            throw new IOException(cannotWrite(unwritable), unwritable);
        }
        return commands <= MOST_COMMANDS;
    }

    /** A step lasts until the lane's next. The last step and PMI commands are instants. */
    private Stream<Json> events(List<Milestone> lane, int process, int thread) {
        Milestone first = lane.getFirst();
        var events = new ArrayList<Json>();
        events.add(label("thread_name", first.rank() < 0 ? "agent" : LaunchLog.rankName(first), process, thread));
        Milestone open = null;
        for (Milestone step : lane) {
            if (step.kind() == Milestone.Kind.PMI_COMMAND) {
                String command = step.detail().replaceFirst("^(PMIx \\w+|(-> )?[^ ;]*).*", "$1");
                events.add(instant(event(command, "pmi", step, process, thread))
                        .with("args", Map.of("text", step.detail())));
                continue;
            }
            if (open != null) {
                events.add(event(LaunchLog.inWords(open), "phase", open, process, thread)
                        .with("ph", "X")
                        .with("dur", Math.max(0, micros(step) - micros(open))));
            }
            open = step;
        }
        if (open != null) {
            events.add(instant(event(LaunchLog.inWords(open), "phase", open, process, thread)));
        }
        return events.stream();
    }

    private Json event(String title, String category, Milestone step, int process, int thread) {
        return new Json()
                .with("name", title)
                .with("cat", category)
                .with("pid", process)
                .with("tid", thread)
                .with("ts", micros(step));
    }

    private static Json instant(Json event) {
        return event.with("ph", "i").with("s", "t");
    }

    private static Json label(String kind, String text, int process, int thread) {
        return new Json()
                .with("name", kind)
                .with("ph", "M")
                .with("pid", process)
                .with("tid", thread)
                .with("args", Map.of("name", text));
    }

    private long micros(Milestone step) {
        return (step.nanos() - began) / 1000;
    }

    private String cannotWrite(IOException failure) {
        return "cannot write the trace file " + name + ": "
                + switch (failure) {
                    case NoSuchFileException _ -> "its directory does not exist";
                    case AccessDeniedException _ -> "permission denied";
                    case FileSystemException other -> other.getReason();
                    default -> failure.getMessage();
                };
    }
}
