package jrun.coordinator.pool;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import jrun.agent.job.NodeAgent;
import jrun.agent.spawn.NodeLogin;
import jrun.coordinator.loop.Loop;
import jrun.linux.EventLoop;
import jrun.model.hosts.Agent;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** The agent for the launching host, on a thread of this process. Messages are handed over unencoded. */
final class LocalAgent implements Link, AgentProcess {
    private record Running(EventLoop loop, NodeAgent agent) {}

    private final CompletableFuture<Running> running = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    LocalAgent(Consumer<PoolEvent> pool, int number, @Nullable String pretendedName) {
        Loop.background("local agent", () -> {
            try {
                serve(pool, number, pretendedName);
            } catch (RuntimeException | Error failure) {
                // The pool heeds the first of these after the check-in, and the second before it.
                String why = "the agent inside jrun failed: " + failure;
                pool.accept(new PoolEvent.LinkClosed(number, this, why));
                pool.accept(new PoolEvent.LoginEnded(number, new LoginFailure(LoginFailure.Cause.AGENT_FAILED, why)));
                if (running.isDone()) {
                    running.join().agent.abandon();
                }
            } finally {
                ended.complete(null);
            }
        });
    }

    private void serve(Consumer<PoolEvent> pool, int number, @Nullable String pretendedName) {
        var loop = new EventLoop();
        Consumer<FromAgent> toPool = message -> pool.accept(new PoolEvent.Received(number, this, message));
        running.complete(new Running(loop, new NodeAgent(loop, NodeLogin.NONE, toPool)));
        FromAgent.CheckIn real = NodeAgent.checkIn();
        toPool.accept(pretendedName == null ? real : new FromAgent.CheckIn(pretendedName, pretendedName, real.pid()));
        loop.run();
    }

    @Override
    public void send(ToAgent message) {
        var _ = running.thenAccept(local -> local.loop.execute(() -> local.agent.receive(message)));
    }

    @Override
    public void close() {
        send(new ToAgent.Shutdown());
    }

    @Override
    public Agent.Route route() {
        return new Agent.Route.InProcess();
    }

    @Override
    public CompletableFuture<Void> ended() {
        return ended;
    }

    @Override
    public void dismiss() {
        close();
    }

    @Override
    public void abort() {
        close();
    }

    @Override
    public String printed() {
        return "";
    }
}
