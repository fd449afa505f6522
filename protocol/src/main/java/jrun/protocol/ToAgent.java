package jrun.protocol;

import java.util.List;

/** What the coordinator tells an agent. Jobs are numbered by the pool. */
public sealed interface ToAgent {
    /** The first message on a connection. That it can be opened proves that the coordinator has the secret. */
    record Welcome() implements ToAgent {}

    record Heartbeat() implements ToAgent {}

    /** Check that the job can run here, and answer {@code Prepared} or {@code Refused}. */
    record Prepare(JobSpec spec) implements ToAgent {}

    /** Ask a question about the node. The answer carries the same number. */
    record Ask(int number, Question question) implements ToAgent {}

    /** End every job and exit. */
    record Shutdown() implements ToAgent {}

    /** To a relay: start agents on other hosts. The order is in the launcher's own terms. */
    record Delegate(byte[] order) implements ToAgent {}

    /** To a relay: pass these on. What they have in common crosses the wire once. */
    record Forward(List<Parcel> parcels) implements ToAgent {}

    record Parcel(int agent, ToAgent message) {}

    /** A message for one job, ignored once that job is done. */
    record ForWorld(int world, JobCommand order) implements ToAgent {}

    /** What to do with a job. */
    sealed interface JobCommand {}

    record Start() implements JobCommand {}

    /** Bytes for the ranks that read stdin; none marks its end. */
    record Input(byte[] bytes) implements JobCommand {}

    /** The next bytes of the job's files, answered like {@code Input}. {@code Prepared} waits for the last. */
    record Preload(byte[] bytes) implements JobCommand {}

    /** This many bytes of output have been written out, so as many more may be sent. */
    record OutputTaken(int bytes) implements JobCommand {}

    /** Other output waits for the end of this stream's line, so send its next piece whatever the window. */
    record ContinueLine(int rank, boolean stderr) implements JobCommand {}

    /** Pass a signal on; the job continues. */
    record Signal(int signal) implements JobCommand {}

    /** End the job with this signal. */
    record End(int signal) implements JobCommand {}

    record Pmi(PmiMessage message) implements JobCommand {}
}
