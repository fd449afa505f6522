package jrun.bootstrap.slurm;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import jrun.bootstrap.shell.PipedProcess;
import jrun.bootstrap.shell.RemoteShell;
import jrun.linux.Installation;
import jrun.linux.OsText;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import org.jspecify.annotations.Nullable;

/**
 * One job step for the agents of many nodes. srun gives its stdin to every task and merges their stdout, so each line
 * in either direction starts with a node's name. libexec/jrun-task is the other end.
 */
final class SharedStep {
    private static final String SCRIPT = "[ -x \"$1\" ] && exec \"$1\"; echo \"$SLURMD_NODENAME absent\"";
    private static final int COMPLAINTS_KEPT = 8;
    private static final long END_MILLIS = 2000;

    private final Srun srun;
    private final IntConsumer onSignal;
    private final Map<String, StepTask> tasks = new LinkedHashMap<>();
    private @Nullable PipedProcess process;
    private @Nullable Thread reader;
    private int complaints;
    private int released;
    private boolean abandoned;

    SharedStep(Srun srun, Collection<String> nodes, IntConsumer onSignal) {
        this.onSignal = onSignal;
        this.srun = srun;
        nodes.forEach(node -> tasks.put(node, new StepTask(this, node)));
    }

    /** The first call starts the step. */
    synchronized RemoteShell open(String node) throws LoginFailure {
        if (process == null) {
            PipedProcess started =
                    srun.start(tasks.keySet(), List.of(), SCRIPT, Installation.home() + "/libexec/jrun-task");
            process = started;
            reader = Thread.ofPlatform().daemon().name("srun").start(() -> follow(started));
        }
        return Objects.requireNonNull(tasks.get(node)).asShell();
    }

    /** A write holds the stream's lock to its end, so the lines of two nodes never mix. */
    void send(String lines) throws IOException {
        Objects.requireNonNull(process).stdin().write(OsText.encode(lines));
    }

    /** The last task to be released ends the step. One that {@code hasEnded} lets it complete, not be cancelled. */
    void release(boolean hasEnded) {
        synchronized (this) {
            abandoned |= !hasEnded;
            if (++released < tasks.size()) {
                return;
            }
        }
        PipedProcess running = Objects.requireNonNull(process);
        Thread following = Objects.requireNonNull(reader);
        try {
            following.join(abandoned ? 1 : END_MILLIS);
            if (following.isAlive()) {
                Srun.cancel(running);
                following.join();
            }
        } catch (InterruptedException noTimeToWait) {
            Srun.cancel(running);
        }
    }

    private void follow(PipedProcess running) {
        Thread errors = Thread.ofPlatform()
                .daemon()
                .name("srun stderr")
                .start(() -> eachLine(running.stderr(), this::complain));
        eachLine(running.stdout(), this::dispatch);
        try {
            errors.join();
        } catch (InterruptedException impossible) {
            throw new IllegalStateException(impossible);
        }
        String status = "srun ended with status " + running.child().await().shellCode();
        running.close();
        for (StepTask task : tasks.values()) {
            task.end(printed -> new LoginFailure(Cause.SRUN_FAILED, printed.isBlank() ? status : printed));
        }
    }

    private void dispatch(String line) {
        String[] words = line.split(" ", 3);
        StepTask task = words.length < 2 ? null : tasks.get(words[0]);
        if (task != null && words[1].equals("signalled")) {
            // Every node tells of the same signal.
            if (words[0].equals(tasks.keySet().iterator().next())) {
                onSignal.accept(Integer.parseInt(words[2]));
            }
        } else if (task != null) {
            task.heard(words[1], words.length == 3 ? words[2] : "");
        }
    }

    /** What Slurm says, as when the step cannot start or is cancelled, may explain the end of any task. */
    private void complain(String line) {
        if (++complaints <= COMPLAINTS_KEPT) {
            tasks.values().forEach(task -> task.print(line));
        }
    }

    private static void eachLine(InputStream stream, Consumer<String> action) {
        var lines = new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
        try {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                action.accept(line);
            }
        } catch (IOException dropped) {
            // The same as its end.
        }
    }
}
