package jrun.bootstrap.slurm;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import jrun.bootstrap.shell.RemoteCommand;
import jrun.bootstrap.shell.RemoteShell;
import jrun.linux.OsText;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/** One node's task in a {@link SharedStep}. It presents that node's lines as a {@link RemoteShell}. */
final class StepTask {
    private final SharedStep step;
    private final String node;
    private final Lines stdout = new Lines();
    private final Lines stderr = new Lines();

    private @Nullable Function<String, LoginFailure> explanation;
    private boolean aborted;

    StepTask(SharedStep step, String node) {
        this.step = step;
        this.node = node;
    }

    /** Takes a line from libexec/jrun-task. */
    void heard(String verb, String rest) {
        switch (verb) {
            case "started" -> stdout.add("");
            case "said" -> print(rest);
            case "ended" ->
                end(
                        rest.equals(Integer.toString(Ticket.UNREACHABLE_STATUS))
                                ? StepTask::needsOwnStep
                                : printed -> LoginFailure.agentFailed("it ended with status " + rest, printed));
            case "absent" -> end(StepTask::needsOwnStep);
            default -> {}
        }
    }

    /** Only a step of its own has streams that can carry a tunnel or a copy of jrun. */
    private static LoginFailure needsOwnStep(String printed) {
        return new LoginFailure(Cause.NEEDS_OWN_STEP, "");
    }

    synchronized void print(String line) {
        if (explanation == null) {
            stderr.add(line);
        }
    }

    /** The first cause counts. */
    synchronized void end(Function<String, LoginFailure> why) {
        if (explanation == null) {
            explanation = why;
            stdout.end();
            stderr.end();
        }
    }

    RemoteShell asShell() {
        return new RemoteShell(new Input(), stdout, stderr, new int[2], this::explain, this::abort, this::release);
    }

    private synchronized LoginFailure explain(String printed) {
        return Objects.requireNonNull(explanation).apply(printed);
    }

    private synchronized void abort() {
        aborted |= explanation == null;
        end(printed -> new LoginFailure(Cause.SRUN_FAILED, printed));
    }

    private void release() {
        step.release(!aborted);
    }

    /** Takes {@link RemoteCommand#input}, less the agent's path, which the task has. */
    private final class Input extends ByteArrayOutputStream {
        @Override
        public void flush() throws IOException {
            var lines = new StringBuilder();
            OsText.decode(toByteArray()).lines().skip(1).forEach(line -> lines.append(node + " " + line + "\n"));
            reset();
            step.send(lines.toString());
        }

        @Override
        public void close() {
            abort();
        }
    }

    /** Unlike a pipe, it never holds up the thread that serves every node. */
    private static final class Lines extends InputStream {
        private final BlockingQueue<byte[]> queue = new LinkedBlockingQueue<>();
        private ByteBuffer current = ByteBuffer.allocate(0);

        void add(String line) {
            queue.add(OsText.encode(line + "\n"));
        }

        void end() {
            queue.add(new byte[0]);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                current = current.hasRemaining() ? current : ByteBuffer.wrap(queue.take());
            } catch (InterruptedException stopped) {
                throw new InterruptedIOException();
            }
            if (!current.hasRemaining()) {
                end();
                return -1;
            }
            int count = Math.min(length, current.remaining());
            current.get(into, offset, count);
            return count;
        }
    }
}
