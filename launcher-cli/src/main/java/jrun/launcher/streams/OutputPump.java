package jrun.launcher.streams;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.launcher.caller.CallerProcess;
import jrun.launcher.caller.Console;
import jrun.launcher.pool.Loop;
import jrun.launcher.request.CallerFiles;
import jrun.launcher.request.JobRequest;
import jrun.linux.OsText;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job's output on a thread of its own, so that a slow reader holds up this job's ranks and nothing else. The
 * queue is bounded by the agents, which send only a window ahead of what has been written.
 */
public final class OutputPump {
    private interface Step {
        void run() throws IOException;
    }

    private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    private final Console console;
    private final SharedStream stdout;
    private final SharedStream stderr;
    private final Sink outSink;
    private final Sink errSink;
    private final LastWords lastWords;
    private final Consumer<IOException> onFailure;
    private @Nullable IOException failure;
    private boolean progressShown;
    private boolean ranksHaveWritten;
    private boolean closed;

    /** After {@code onFailure} has been called, ranks' output is dropped. */
    public OutputPump(JobRequest request, Console console, CallerProcess caller, Consumer<IOException> onFailure)
            throws IOException {
        this.console = console;
        this.onFailure = onFailure;
        JobRequest.Streams streams = request.streams();
        stdout = new SharedStream(console::out, streams.label());
        stderr = new SharedStream(console::err, streams.label());
        if (streams.outputDirectory() != null) {
            outSink = new DirectorySink(
                    new CallerFiles(caller.caller()),
                    streams.outputDirectory(),
                    request.ranks().size(),
                    caller.inheritance().umask());
            errSink = outSink;
        } else {
            outSink = streams.fold() ? new FoldSink(console::out) : stdout;
            errSink = streams.fold() ? new FoldSink(console::err) : stderr;
        }
        lastWords = new LastWords(streams.outputDirectory() == null && !streams.fold());
        Loop.background("output", this::work);
    }

    public LastWords lastWords() {
        return lastWords;
    }

    public void write(Chunk chunk, Runnable afterwards) {
        queue.add(() -> {
            drawProgress("");
            ranksHaveWritten = true;
            lastWords.add(chunk);
            attempt(() -> (chunk.stderr() ? errSink : outSink).write(chunk, nowMillis()));
            afterwards.run();
        });
    }

    /** Writes jrun's own words to stderr as they are, in order with the ranks' output. */
    public void say(String text) {
        queue.add(() -> {
            drawProgress("");
            try {
                stderr.interject(text);
            } catch (IOException nowhereToSayIt) {
                // The exit status is all that is left.
            }
        });
    }

    /** Once ranks write to the terminal, there is no place left for it. */
    public void showProgress(String line) {
        queue.add(() -> drawProgress(ranksHaveWritten ? "" : line));
    }

    private void drawProgress(String line) {
        if (progressShown || !line.isEmpty()) {
            progressShown = !line.isEmpty();
            attempt(() -> console.err(OsText.encode("\r" + line + "\033[K")));
        }
    }

    /** Waits until all of the ranks' output is out, and gives the error if some was lost. */
    public @Nullable IOException drain() {
        await(() -> {
            drawProgress("");
            for (Sink sink : List.of(outSink, errSink)) {
                attempt(sink::finish);
            }
            attempt(console::sync);
        });
        return failure;
    }

    public void close() {
        await(() -> closed = true);
    }

    private void await(Runnable task) {
        var done = new CompletableFuture<Void>();
        queue.add(() -> {
            task.run();
            done.complete(null);
        });
        done.join();
    }

    private void work() {
        try {
            while (!closed) {
                boolean holding = failure == null && (stdout.isHolding() || stderr.isHolding());
                Runnable task = holding ? queue.poll(100, TimeUnit.MILLISECONDS) : queue.take();
                if (task != null) {
                    task.run();
                }
                if (holding) {
                    attempt(() -> stdout.release(nowMillis()));
                    attempt(() -> stderr.release(nowMillis()));
                }
            }
        } catch (InterruptedException unused) {
            Thread.currentThread().interrupt();
        }
    }

    private void attempt(Step step) {
        try {
            if (failure == null) {
                step.run();
            }
        } catch (IOException | RuntimeException | Error trouble) {
            failure = trouble instanceof IOException io ? io : new IOException(trouble);
            onFailure.accept(failure);
        }
    }

    private static long nowMillis() {
        return System.nanoTime() / 1_000_000;
    }
}
