package jrun.agent.inspect;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jrun.linux.Child;
import jrun.linux.Fd;
import jrun.linux.FdStreams;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/** One of the node's programs, run for what it prints. */
record Tool(String path, Map<String, String> environment) {
    private static final int MOST_OUTPUT = 1 << 20;

    /** {@code text} is stdout and stderr together. */
    record Output(String text, boolean timedOut) {}

    /** Prefers the system's own, which a job's variables could only disturb. */
    static @Nullable Tool find(String name, Map<String, String> jobEnvironment) {
        var modules = new HashMap<>(jobEnvironment);
        modules.keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH"));
        for (Map<String, String> environment : List.of(Map.of("PATH", "/usr/bin:/bin"), modules)) {
            String path = FileAccess.findProgram(name, environment, "/");
            if (path != null && FileAccess.isProgram(path)) {
                return new Tool(path, environment);
            }
        }
        return null;
    }

    Output run(List<String> arguments, String directory, long millis) {
        Fd.Pair pipe = Fd.pipe();
        try (InputStream printed = FdStreams.input(pipe.read())) {
            Child child = start(arguments, directory, pipe.write());
            var deadline = new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS);
            var _ = deadline.thenRun(() -> child.signal(Signals.KILL));
            try {
                return new Output(OsText.decode(printed.readNBytes(MOST_OUTPUT)), deadline.isDone());
            } finally {
                deadline.complete(false);
                child.reap();
            }
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private Child start(List<String> arguments, String directory, int output) {
        var words = new ArrayList<>(arguments);
        words.addFirst(path);
        int input = -1;
        try {
            input = Fd.openNull();
            return Child.start(path, words, environment, directory, input, output, output);
        } finally {
            Fd.close(output);
            Fd.close(input);
        }
    }
}
