package jrun.coordinator.pool;

import java.util.concurrent.CompletableFuture;
import jrun.agent.job.NodeAgent;
import jrun.agent.spawn.NodeLogin;
import jrun.coordinator.loop.Loop;
import jrun.linux.EventLoop;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import org.jspecify.annotations.Nullable;

/** The agent for the launching host, on a thread of this process. Messages are handed over unencoded. */
final class LocalAgent implements Link, AgentProcess {
    private record Running(EventLoop loop, NodeAgent agent) {}

    private final CompletableFuture<Running> running = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** With a {@code pretendedName}, the agent passes for a machine of its own. */
    LocalAgent(Switchboard pool, int number, @Nullable String pretendedName) {
        Loop.background("local agent", () -> {
            try {
                serve(pool, number, pretendedName);
            } catch (RuntimeException | Error failure) {
                pool.closed(number, this, "the agent inside jrun failed: " + failure);
                if (running.isDone()) {
                    running.join().agent.abandon();
                }
            } finally {
                ended.complete(null);
            }
        });
    }

    private void serve(Switchboard pool, int number, @Nullable String pretendedName) {
        var loop = new EventLoop();
        running.complete(new Running(
                loop, new NodeAgent(loop, NodeLogin.NONE, message -> pool.received(number, this, message))));
        FromAgent.CheckIn real = NodeAgent.checkIn();
        pool.received(
                number,
                this,
                pretendedName == null ? real : new FromAgent.CheckIn(pretendedName, pretendedName, real.pid()));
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
    public String route() {
        return "inside jrun";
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
