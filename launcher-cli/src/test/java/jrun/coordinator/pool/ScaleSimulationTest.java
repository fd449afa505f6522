package jrun.coordinator.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.launcher.cli.Command;
import jrun.launcher.simulation.Jobs;
import jrun.launcher.simulation.SimulatedAgent;
import jrun.launcher.simulation.SimulatedAgent.Fault;
import jrun.launcher.simulation.SimulatedAgent.Script;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.lifecycle.Effect;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Job;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Codec;
import org.junit.jupiter.api.Test;

/**
 * The real pool, relays, lifecycle, codec and PMI servers, with simulated logins and ranks. The coordinator has a
 * thread to itself, so that its cost can be told from everyone else's. -Dhosts=4096 runs the size that the docs report.
 */
class ScaleSimulationTest {
    private static final int RANKS_PER_HOST = 64;
    private static final int FANOUT = 16;

    @Test
    void theCoordinatorsWorkGrowsNoFasterThanTheDataExchanged() {
        int hosts = Integer.getInteger("hosts", 512);
        Cluster small = new Cluster(hosts / 4).run();
        Cluster large = new Cluster(hosts).run();
        assertThat(large.connections.get()).isEqualTo(FANOUT);
        // Four times the keys, to as many relays or, for small jobs, a few more.
        double moreRelays = (double) large.connections.get() / small.connections.get();
        assertThat((double) large.bytes.get() / small.bytes.get()).isBetween(3.0, 4.4 * moreRelays);
    }

    private static final class Cluster implements PoolListener {
        final CompletableFuture<Effect.Finish> finish = new CompletableFuture<>();
        final Loop coordinator = new Loop(finish::completeExceptionally);
        final Loop nodes = new Loop(finish::completeExceptionally);
        final AtomicLong connections = new AtomicLong();
        final AtomicLong bytes = new AtomicLong();
        final int hosts;
        final Command.Run command;
        final Pool pool;
        final Job job;

        Cluster(int hosts) {
            this.hosts = hosts;
            command = Jobs.parse("--connect-timeout 600 --fanout " + FANOUT + " -ppn " + RANKS_PER_HOST + " -H n[1-"
                    + hosts + "] /app");
            pool = FakeLogins.pool(coordinator, command.access(), this::encodedNode);
            job = Jobs.of(command, () -> pool.newWorld(this));
        }

        Cluster run() {
            coordinator.execute(() -> feed(new Event.Begin()));
            assertThat(finish.orTimeout(10, TimeUnit.MINUTES).join().failure()).isNull();
            var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
            System.out.println(CompletableFuture.supplyAsync(
                            () ->
                                    "%d hosts x %d ranks: the coordinator has %d connections, moves %.1f MB, allocates %d MB and takes %.2f s of CPU"
                                            .formatted(
                                                    hosts,
                                                    RANKS_PER_HOST,
                                                    connections.get(),
                                                    bytes.get() / 1e6,
                                                    threads.getCurrentThreadAllocatedBytes() / 1_000_000,
                                                    threads.getCurrentThreadCpuTime() / 1e9),
                            coordinator)
                    .join());
            return this;
        }

        @Override
        public void ready(Host host, Agent agent) {
            feed(new Event.HostReady(host, agent));
        }

        @Override
        public void failed(Host host, LoginFailure failure) {
            feed(new Event.HostFailed(host, failure));
        }

        @Override
        public void news(int agent, FromAgent.OfWorld news) {
            feed(new Event.FromNode(agent, news));
        }

        private void feed(Event event) {
            for (Effect effect : job.on(event, System.nanoTime())) {
                if (effect instanceof Effect.Send send) {
                    pool.send(send.agent(), send.message());
                } else if (effect instanceof Effect.Acquire acquire) {
                    pool.acquire(
                            acquire.hosts(),
                            new Logins(command.access(), command.access().connectTimeout(), Map.of(), "/"),
                            this);
                } else if (effect instanceof Effect.Finish end) {
                    finish.complete(end);
                }
            }
        }

        /** Only the coordinator's own connections are encoded: below them, nodes share one copy of each message. */
        private Consumer<ToAgent> encodedNode(Host host, Consumer<FromAgent> up) {
            connections.incrementAndGet();
            Consumer<ToAgent> node = node(message -> {
                ByteBuffer frame = counted(Codec.encode(FromAgent.class, message));
                coordinator.execute(() -> up.accept(Codec.decode(FromAgent.class, frame)));
            });
            return message -> {
                ByteBuffer frame = counted(Codec.encode(ToAgent.class, message));
                nodes.execute(() -> node.accept(Codec.decode(ToAgent.class, frame)));
            };
        }

        private Consumer<ToAgent> plainNode(Host host, Consumer<FromAgent> up) {
            Consumer<ToAgent> node = node(up);
            return message -> nodes.execute(() -> node.accept(message));
        }

        private Consumer<ToAgent> node(Consumer<FromAgent> up) {
            // Reading a key has a node index them all, which one process can only afford for a sample.
            int sample = hosts / 4 * RANKS_PER_HOST;
            var ranks = new SimulatedAgent(
                    nodes, System::nanoTime, rank -> new Script(Fault.NONE, 0, false, rank % sample == 0), up);
            var relay = new Relay(nodes, Map.of(), up, access -> FakeLogins.pool(nodes, access, this::plainNode));
            return message -> {
                if (!relay.takes(message)) {
                    ranks.receive(message);
                }
            };
        }

        private ByteBuffer counted(ByteBuffer frame) {
            bytes.addAndGet(frame.limit());
            return frame;
        }
    }
}
