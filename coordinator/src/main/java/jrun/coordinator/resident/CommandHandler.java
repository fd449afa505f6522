package jrun.coordinator.resident;

import java.io.IOException;
import java.nio.ByteBuffer;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.streams.Console;
import org.jspecify.annotations.Nullable;

/** Parses and runs the commands that clients send to a resident pool. Each client has a thread of its own. */
public interface CommandHandler {
    /** A command that the pool has agreed to run. It is closed whether or not it was run. */
    interface Accepted extends AutoCloseable {
        /** Gives the exit status. */
        int run(Console console);

        /** After {@link #run}: whether the pool is to exit with this command. */
        default boolean endsPool() {
            return false;
        }

        @Override
        default void close() {}
    }

    /** Null declines, and the client then runs the command itself. {@code parsed} may be empty. */
    @Nullable
    Accepted offer(ResidentPool pool, CallerProcess caller, ByteBuffer parsed);

    /** Answers {@code jrun status}. The coordinator is null in a pool that is only just starting. */
    void answerStatus(ControlConnection client, @Nullable Coordinator coordinator) throws IOException;

    /** Tells a client of a bug in jrun, and gives its exit status. */
    int reportBug(Console console, Throwable bug);
}
