package jrun.coordinator.job;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Snapshot;
import jrun.protocol.Question;
import jrun.protocol.Reply;

/** A job, as those who watch it see it. Any thread but the coordinator's loop may call it. */
public interface RunningJob {
    /** Waits until no rank is left or the time is up, and says which. */
    boolean awaitEnd(long millis);

    Snapshot snapshot();

    /** Agents can be asked even after the job has ended. */
    CompletableFuture<Reply> ask(int agent, Question question, Duration timeout);

    /** Writes to the caller's stderr, in order with the ranks' output. The text is not changed. */
    void write(String text);

    /** Shows one line on a terminal until the next call, or until anything else is written. "" erases it. */
    void showProgress(String line);

    /** Ends the job, unless something else already has. */
    void cancel(Failure why);
}
