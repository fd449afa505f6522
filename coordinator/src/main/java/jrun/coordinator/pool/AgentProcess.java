package jrun.coordinator.pool;

import java.util.concurrent.CompletableFuture;

/** What keeps an agent running: a login, or a thread of this process. No method blocks. */
interface AgentProcess {
    /** Completes when the login or thread has ended. */
    CompletableFuture<Void> ended();

    /** Asks an agent that has not checked in to exit. */
    void dismiss();

    /** Drops it without waiting for its host. */
    void abort();

    /** The end of what it has printed on stderr. */
    String printed();
}
