package jrun.coordinator.streams;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.loop.Loop;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/**
 * Writes a job's output on a thread of its own, so that a slow reader or a dead file server holds up this job's ranks
 * and nothing else. The queue is bounded by the agents, which send only a window ahead of what has been written.
 */
public final class OutputPump {
    private static final Duration STUCK = Duration.ofSeconds(2);

    /** No window bounds {@code --verbose}, so past this its lines are left out. */
    private static final int MOST_WAITING_CHARACTERS = 4 << 20;

    private interface Step {
        void run() throws IOException;
    }

    /** {@code words} are jrun's own, which the work writes. */
    private record Task(String words, Runnable work) {}

    private final BlockingQueue<Task> queue = new LinkedBlockingQueue<>();
    private final JobRequest request;
    private final CallerProcess caller;
    private final Console console;
    private final WriteDeadline writeDeadline;
    private final Consumer<IOException> onFailure;
    private final SharedStream stdout;
    private final SharedStream stderr;
    private final StderrTails stderrTails;
    private final AtomicLong unwrittenBytes = new AtomicLong();
    private final boolean[] broken = new boolean[2];
    private Sink outSink;
    private Sink errSink;
    private boolean progressShown;
    private boolean ranksHaveWritten;
    private long waitingCharacters;
    private long linesLeftOut;
    private volatile @Nullable IOException failure;
    private volatile long progressNanos = System.nanoTime();
    private volatile boolean stopped;
    private boolean abandoned;

    /** After {@code onFailure} has been called, what the ranks write to that stream is dropped. */
    public OutputPump(
            JobRequest request,
            Console console,
            CallerProcess caller,
            WriteDeadline writeDeadline,
            Consumer<IOException> onFailure) {
        this.request = request;
        this.caller = caller;
        this.console = console;
        this.writeDeadline = writeDeadline;
        this.onFailure = onFailure;
        JobRequest.Streams streams = request.streams();
        stdout = sharedStream();
        stderr = caller.outputsAreOneFile() ? stdout : sharedStream();
        outSink = streams.fold() ? foldSink(false) : stdout;
        errSink = streams.fold() ? foldSink(true) : stderr;
        stderrTails = new StderrTails(streams.outputDirectory() == null && !streams.fold());
        console.onWriteFailure(this::fail);
        Loop.background("output", this::work);
    }

    /** Makes the files of {@code --output-dir}, if there are any, and runs {@code then} when that has worked. */
    public void open(Runnable then) {
        String directory = request.streams().outputDirectory();
        if (directory == null) {
            return;
        }
        add(() -> attempt(false, () -> {
            outSink = new DirectorySink(
                    new CallerFiles(caller.caller()),
                    directory,
                    request.ranks().size(),
                    caller.attributes().umask());
            errSink = outSink;
            then.run();
        }));
    }

    public StderrTails stderrTails() {
        return stderrTails;
    }

    public void write(Chunk chunk) {
        stderrTails.add(chunk);
        unwrittenBytes.addAndGet(chunk.bytes().length);
        add(() -> {
            drawProgress("");
            ranksHaveWritten = true;
            Sink sink = chunk.stderr() ? errSink : outSink;
            attempt(chunk.stderr(), () -> sink.write(chunk));
            if (broken[chunk.stderr() ? 1 : 0] || !(sink instanceof SharedStream)) {
                written(chunk);
            }
        });
    }

    /** A node had to drop this much. */
    public void dropped(long bytes) {
        unwrittenBytes.addAndGet(bytes);
    }

    /** Writes jrun's own words to stderr as they are, in order with the ranks' output. */
    public synchronized void say(String text) {
        if (waitingCharacters > MOST_WAITING_CHARACTERS && !abandoned) {
            linesLeftOut++;
            return;
        }
        String words = linesLeftOut == 0
                ? text
                : Console.formatted(linesLeftOut + " messages were left out, because stderr was not being read") + text;
        linesLeftOut = 0;
        waitingCharacters += words.length();
        queue.add(new Task(words, () -> {
            drawProgress("");
            console.tell(stderr.breakLine() + words);
            stderr.resume();
            synchronized (this) {
                waitingCharacters -= words.length();
            }
        }));
    }

    /** Once ranks write to the terminal, there is no place left for it. */
    public void showProgress(String line) {
        add(() -> drawProgress(ranksHaveWritten ? "" : line));
    }

    /** Waits until all of the ranks' output is out, or the {@link WriteDeadline} has passed. */
    public void drain() {
        await(() -> {
            drawProgress("");
            attempt(false, outSink::finish);
            attempt(true, errSink::finish);
            attempt(false, console::sync);
        });
        synchronized (this) {
            if (linesLeftOut > 0) {
                say("");
            }
        }
    }

    /** The first error of a write. */
    public @Nullable IOException failure() {
        return failure;
    }

    /** After {@link #drain}: what was not written because nothing took it, in words, or null. */
    public synchronized @Nullable String loss() {
        long bytes = unwrittenBytes.get();
        if (!abandoned && (bytes <= 0 || failure != null)) {
            return null;
        }
        String directory = request.streams().outputDirectory();
        return (bytes > 0 ? "at least " + bytes + " bytes" : "the rest")
                + " of the job's output could not be written, and are lost: "
                + (directory == null ? "nothing was reading it" : "a write in " + directory + " is blocked");
    }

    /** Where the output is stuck, jrun's own words get a try of their own. */
    public void close() {
        await(() -> stopped = true);
        var words = new StringBuilder();
        queue.forEach(task -> words.append(task.words));
        if (abandoned) {
            console.tellPastStuckOutput(words.toString());
        }
    }

    private void add(Runnable work) {
        queue.add(new Task("", work));
    }

    private void await(Runnable work) {
        var done = new CountDownLatch(1);
        add(() -> {
            work.run();
            done.countDown();
        });
        if (!stopped && !writeDeadline.await(done, () -> progressNanos, STUCK)) {
            synchronized (this) {
                abandoned = true;
                stopped = true;
            }
            stderrTails.notAllPrinted();
        }
    }

    private void work() {
        try {
            while (!stopped) {
                boolean holding = stdout.isHolding() || stderr.isHolding();
                Task task = holding ? queue.poll(100, TimeUnit.MILLISECONDS) : queue.take();
                if (task != null) {
                    task.work.run();
                    progressNanos = System.nanoTime();
                }
                if (holding && queue.isEmpty()) {
                    stdout.releaseIfOverdue();
                    stderr.releaseIfOverdue();
                }
            }
        } catch (InterruptedException unused) {
            Thread.currentThread().interrupt();
        }
    }

    private SharedStream sharedStream() {
        return new SharedStream(
                this::toConsole, request.streams().label(), () -> System.nanoTime() / 1_000_000, this::written);
    }

    private Sink foldSink(boolean toStderr) {
        String directory = caller.caller().environment().getOrDefault("TMPDIR", "");
        return new FoldSink(
                bytes -> toConsole(toStderr, bytes),
                new CallerFiles(caller.caller()).path(directory.isEmpty() ? "/tmp" : directory));
    }

    private void toConsole(boolean toStderr, byte[] bytes) {
        if (!stopped) {
            attempt(toStderr, () -> console.write(toStderr, bytes));
            progressNanos = System.nanoTime();
        }
    }

    private void written(Chunk chunk) {
        unwrittenBytes.addAndGet(-chunk.bytes().length);
        chunk.sender().taken(chunk.bytes().length);
    }

    private void drawProgress(String line) {
        if (progressShown || !line.isEmpty()) {
            progressShown = !line.isEmpty();
            console.tell("\r" + line + "\033[K");
        }
    }

    private void attempt(boolean ofStderr, Step step) {
        try {
            if (!broken[ofStderr ? 1 : 0]) {
                step.run();
            }
        } catch (IOException | RuntimeException | Error trouble) {
            broken[ofStderr ? 1 : 0] = true;
            if (outSink instanceof DirectorySink) {
                Arrays.fill(broken, true);
            }
            fail(trouble instanceof IOException io ? io : new IOException(trouble));
        }
    }

    private void fail(IOException trouble) {
        if (failure == null) {
            failure = trouble;
            onFailure.accept(trouble);
        }
    }
}
