package jrun.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import jrun.launcher.cli.Command;
import jrun.launcher.simulation.Jobs;
import jrun.launcher.simulation.SimulatedAgent;
import jrun.launcher.simulation.SimulatedAgent.Fault;
import jrun.launcher.simulation.SimulatedAgent.Script;
import jrun.linux.Signals;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.protocol.FromAgent;
import org.junit.jupiter.api.Test;

/** The real lifecycle and PMI servers under random faults, with everything that can be reordered reordered. */
class LifecycleSimulationTest {
    private static final int RUNS = 20_000;

    private final Map<String, Command.Run> commands = new HashMap<>();

    @Test
    void everyJobEndsOnceAndSucceedsOnlyIfEveryRankDid() {
        Set<String> seen = new HashSet<>();
        for (int seed = 0; seed < RUNS; seed++) {
            var run = new Run(seed);
            run.play();
            String which = "seed " + seed;
            assertThat(run.finishes).as(which).hasSize(1);
            assertThat(run.job.snapshot(0).ending()).as(which).isTrue();
            Failure failure = run.finishes.getFirst().failure();
            seen.add(failure == null ? "success" : failure.getClass().getSimpleName());
            int succeeded =
                    run.nodes.stream().mapToInt(node -> node.agent.succeeded).sum();
            if (failure == null) {
                // Ranks that all leave with 0 before the same barrier are a program that uses less of PMI.
                assertThat(succeeded == run.size || run.allLeaveTogether())
                        .as(which)
                        .isTrue();
            } else {
                assertThat(run.faults).as(which).isPositive();
                assertThat(failure.status()).as(which).isBetween(1, 255);
            }
            if (failure instanceof Failure.OfRank blamed) {
                assertThat(run.scripts.get(blamed.rank().rank()).fault())
                        .as(which)
                        .isNotEqualTo(Fault.NONE);
            }
            if (failure instanceof Failure.HostsFailed || failure instanceof Failure.Refused) {
                assertThat(run.nodes).as(which).noneMatch(node -> node.agent.started);
            }
            assertThat(run.nodes).as(which).noneMatch(node -> !node.lost && node.agent.hasRunningRanks());
        }
        assertThat(seen)
                .containsExactlyInAnyOrder(
                        "success",
                        "HostsFailed",
                        "Refused",
                        "HostLost",
                        "Exited",
                        "Aborted",
                        "MissedBarrier",
                        "Interrupted");
    }

    private static final class Node {
        final ArrayDeque<Runnable> down = new ArrayDeque<>();
        final ArrayDeque<Runnable> up = new ArrayDeque<>();
        SimulatedAgent agent;
        boolean lost;
    }

    private final class Run {
        final Random random;
        final int size;
        final Job job;
        final List<Node> nodes = new ArrayList<>();
        final List<Script> scripts = new ArrayList<>();
        final List<Runnable> unordered = new ArrayList<>();
        final PriorityQueue<Long> alarms = new PriorityQueue<>();
        final List<Effect.Finish> finishes = new ArrayList<>();
        long now;
        int faults;

        Run(int seed) {
            random = new Random(seed * 0x9E3779B97F4A7C15L);
            size = 1 + random.nextInt(8);
            String line = "-np " + size + " -H n[1-" + (1 + random.nextInt(4)) + "] "
                    + (rarely(5) ? "--keep-going " : "") + "/app";
            job = Jobs.of(commands.computeIfAbsent(line, Jobs::parse), () -> 1);
            for (int rank = 0; rank < size; rank++) {
                Fault fault = fault(12) ? Fault.values()[1 + random.nextInt(4)] : Fault.NONE;
                scripts.add(new Script(fault, random.nextInt(SimulatedAgent.BARRIERS), rarely(6), true));
            }
        }

        boolean allLeaveTogether() {
            return scripts.stream()
                    .allMatch(script -> script.fault() == Fault.EXIT_0
                            && script.atBarrier() == scripts.getFirst().atBarrier());
        }

        void play() {
            feed(new Event.Begin());
            for (int steps = 0; steps < 10_000; steps++) {
                var queues = new ArrayList<ArrayDeque<Runnable>>();
                nodes.forEach(node -> queues.addAll(List.of(node.down, node.up)));
                queues.removeIf(ArrayDeque::isEmpty);
                int choices = queues.size() + unordered.size();
                if (choices == 0 && (alarms.isEmpty() || !finishes.isEmpty())) {
                    return;
                }
                now = choices == 0 ? alarms.peek() : now + random.nextInt(2_000_000);
                if (!alarms.isEmpty() && alarms.peek() <= now) {
                    alarms.remove();
                    feed(new Event.Tick());
                } else {
                    int choice = random.nextInt(choices);
                    (choice < queues.size() ? queues.get(choice).remove() : unordered.remove(choice - queues.size()))
                            .run();
                    injectFaults();
                }
            }
        }

        private void injectFaults() {
            if (fault(400)) {
                feed(new Event.Signalled(
                        List.of(Signals.INT, Signals.TERM, Signals.KILL).get(random.nextInt(3))));
            } else if (rarely(100)) {
                feed(new Event.Signalled(Signals.USR1));
            } else if (!nodes.isEmpty() && fault(400)) {
                int number = random.nextInt(nodes.size());
                Node node = nodes.get(number);
                node.lost = true;
                node.up.add(() -> feed(new Event.AgentLost(number, "cut off")));
            }
        }

        private void feed(Event event) {
            for (Effect effect : job.on(event, now)) {
                assertThat(finishes).as("an effect after the end").isEmpty();
                switch (effect) {
                    case Effect.Acquire acquire -> acquire.hosts().forEach(host -> unordered.add(() -> logIn(host)));
                    case Effect.Send send -> {
                        Node node = nodes.get(send.agent());
                        node.down.add(() -> node.agent.receive(send.message()));
                    }
                    case Effect.WakeAt wake -> alarms.add(wake.nanos());
                    case Effect.Abandon abandon -> nodes.get(abandon.agent()).lost = true;
                    case Effect.Finish finish -> finishes.add(finish);
                    default -> {}
                }
            }
        }

        private void logIn(Host host) {
            if (fault(30)) {
                feed(new Event.HostFailed(host, new LoginFailure(LoginFailure.Cause.REFUSED, "")));
                return;
            }
            var node = new Node();
            int number = nodes.size();
            long skew = random.nextLong();
            node.agent = new SimulatedAgent(unordered::add, () -> now + skew, scripts::get, message -> {
                if (!node.lost) {
                    node.up.add(() -> feed(new Event.FromNode(number, (FromAgent.OfWorld) message)));
                }
            });
            node.agent.refuses = fault(30);
            nodes.add(node);
            feed(new Event.HostReady(host, new Agent(number, host.name(), host.name(), 1, new Agent.Route.Tcp())));
        }

        private boolean rarely(int oneIn) {
            return random.nextInt(oneIn) == 0;
        }

        private boolean fault(int oneIn) {
            boolean strikes = rarely(oneIn);
            faults += strikes ? 1 : 0;
            return strikes;
        }
    }
}
