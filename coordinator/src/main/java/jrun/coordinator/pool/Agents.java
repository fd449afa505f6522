package jrun.coordinator.pool;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.model.hosts.Host;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import jrun.protocol.ToAgent;

/** What a command can do with a pool. Call it on the loop, unless a method says otherwise. */
public interface Agents {
    Loop loop();

    /** Gets an agent for each host, starting those that the pool lacks. The user hears of every host once. */
    void acquire(Collection<Host> hosts, Logins logins, PoolListener user);

    /** Numbers a new MPI_COMM_WORLD. Agents' messages about it go to this user. */
    int newWorld(PoolListener user);

    /** Stops all calls to the user. Its agents stay in the pool. */
    void leave(PoolListener user);

    /** Does nothing if the agent is gone. */
    void send(int agent, ToAgent message);

    /** Treats an agent that does not answer as lost, unless the pool has other users, who may still need it. */
    void abandon(int agent);

    /** Any thread may ask. The reply is {@code Unavailable} if the agent is lost or too slow. */
    CompletableFuture<Reply> ask(int agent, Question question, Duration timeout);
}
