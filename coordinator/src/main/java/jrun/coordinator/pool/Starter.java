package jrun.coordinator.pool;

/** Starts and stops agents for a pool, and posts what becomes of them as events. Only {@link #awaitAll} blocks. */
interface Starter {
    void logIn(PoolEffect.LogIn login);

    void startHere(PoolEffect.StartHere start);

    void stopWaiting(int agent);

    /** The end of what the agent's login has printed on stderr. */
    String printed(int agent);

    /** Drops the agent's login without waiting for its host. */
    void abort(int agent);

    /** Stops the agents that have not checked in. */
    void dismissAll();

    /** Waits a few seconds for every agent to exit. */
    void awaitAll();
}
