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

    /** A new job number, whose news go to this user. */
    int newWorld(PoolListener user);

    /** The user wants to hear no more. */
    void leave(PoolListener user);

    /** Does nothing if the agent is gone. */
    void send(int agent, ToAgent message);

    /** Gives up on an agent that does not answer, so that nobody waits for it again, unless others may be using it. */
    void abandon(int agent);

    /** Any thread may ask. The reply is {@code Unavailable} if the agent is lost or too slow. */
    CompletableFuture<Reply> ask(int agent, Question question, Duration timeout);
}
