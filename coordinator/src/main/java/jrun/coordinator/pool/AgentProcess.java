package jrun.coordinator.pool;

import java.util.concurrent.CompletableFuture;

/** What keeps an agent running: a login, or a thread of this process. No method blocks. */
interface AgentProcess {
    /** Completes when nothing of it is left. */
    CompletableFuture<Void> ended();

    /** Lets an agent that has not checked in know that it is not wanted. */
    void dismiss();

    /** Lets go of it without waiting for its host. */
    void abort();

    /** The end of what it has printed on stderr. */
    String printed();
}
