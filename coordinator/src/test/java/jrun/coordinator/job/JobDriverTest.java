package jrun.coordinator.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import jrun.bootstrap.Logins;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.FakeSpawner.Fault;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.pool.ThreadedAgents;
import jrun.coordinator.streams.WriteDeadline;
import jrun.linux.Signals;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Milestone;
import jrun.model.lifecycle.TimeLimit;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.Caller;
import jrun.model.request.JobRequest;
import jrun.protocol.Binding;
import jrun.protocol.CallerAttributes;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real {@link JobDriver}, {@code InputPump}, {@code Pool}, {@code NodeJob}, {@code JobOutput} and PMI servers, over
 * fake logins and a fake spawner.
 */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobDriverTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final BootstrapOptions ACCESS = new BootstrapOptions(
            BootstrapOptions.Launcher.SSH,
            List.of(),
            List.of(),
            null,
            null,
            0,
            0,
            SECOND,
            SECOND.multipliedBy(30),
            0,
            false);
    private static final Map<Fault, Class<?>> FAILURES = Map.of(
            Fault.EXIT, Failure.Exited.class,
            Fault.DESERT, Failure.MissedBarrier.class,
            Fault.MISSING, Failure.Refused.class,
            Fault.CANNOT_START, Failure.Refused.class,
            Fault.AGENT_BUG, Failure.Refused.class);

    private final List<Throwable> poolBugs = new CopyOnWriteArrayList<>();
    private final FakeSpawner spawner = new FakeSpawner();
    private final ThreadedAgents logins = new ThreadedAgents(new Loop(poolBugs::add), ACCESS, _ -> spawner);

    @AfterEach
    void nothingIsLeft() {
        logins.pool.close();
        spawner.fileServerIsBack.complete(null);
        assertThat(poolBugs).isEmpty();
        assertThat(logins.haveAllExited()).isTrue();
        assertThat(spawner.guarded).isEmpty();
    }

    @Test
    void eachJobGetsItsOwnResultWhateverBefallsItsNeighbours() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            var random = new Random(seed * 0x9E3779B97F4A7C15L);
            var runs = new ArrayList<Run>();
            for (int job = 0; job < 3; job++) {
                var run = new Run(Fault.values()[random.nextInt(Fault.AGENT_BUG.ordinal() + 1)], 2 + random.nextInt(9));
                run.hosts = List.of("n1", "n2", "n3").subList(0, 1 + random.nextInt(3));
                run.victim = random.nextInt(run.size);
                run.lines = random.nextInt(8) == 0 ? 3000 : random.nextInt(5);
                run.input = random.nextInt(8) == 0 ? 3_000_000 : random.nextInt(3);
                run.pauseNanos = random.nextBoolean() ? 300_000 : 0;
                runs.add(run.begin());
            }
            for (Run run : runs) {
                run.check("seed " + seed + ", " + run.fault);
            }
            assertThat(spawner.running).as("seed " + seed).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STUCK_LOOKING", "STUCK_STARTING"})
    void aJobThatAFileSystemHoldsUpCanBeEndedAndHoldsUpNoOther(Fault fault) throws IOException {
        Run stuck = new Run(fault, 4).begin();
        spawner.stuck.acquireUninterruptibly();

        new Run(Fault.NONE, 4).begin().check("beside it");
        stuck.driver.post(new Event.Signalled(Signals.TERM));

        assertThat(stuck.failures()).singleElement().isInstanceOf(Failure.Interrupted.class);
        assertThat(stuck.console.err.toString(UTF_8)).doesNotContain("did not confirm");
    }

    @Test
    void aReaderThatHasPausedHoldsUpItsOwnRanksAndLosesNothing() throws IOException {
        var paused = new Run(Fault.NONE, 2);
        paused.lines = 30_000;
        paused.reads = false;
        paused.begin();

        new Run(Fault.NONE, 4).begin().check("beside it");
        assertThat(paused.driver.awaitEnd(200)).isFalse();
        paused.console.reading.complete(null);
        paused.check("after the pause");
    }

    @Test
    void aRankThatDoesNotReadHoldsTheWriterBack() throws IOException {
        var deaf = new Run(Fault.HANG, 2);
        deaf.victim = 0;
        deaf.input = 100_000_000;
        deaf.timeout = Duration.ofMillis(300);

        assertThat(deaf.begin().failures()).singleElement().isInstanceOf(Failure.OutOfTime.class);
        assertThat(deaf.console.input).isGreaterThan(97_000_000);
    }

    @Test
    void aBugInOneJobsLifecycleEndsThatJobAlone() throws IOException {
        var buggy = new Run(Fault.HANG, 4);
        buggy.tracer = step -> {
            if (step.kind() == Milestone.Kind.PMI_COMMAND) {
                throw new IllegalStateException("a planted bug");
            }
        };

        assertThat(buggy.begin().failures()).singleElement().isInstanceOf(Failure.Internal.class);
        new Run(Fault.NONE, 4).begin().check("after it");
    }

    @Test
    void theTimeLimitIsKeptWithNobodyWatching() throws IOException {
        var late = new Run(Fault.HANG, 2);
        late.timeout = Duration.ofMillis(50);

        assertThat(late.begin().failures())
                .containsExactly(new Failure.OutOfTime(TimeLimit.JOB, late.timeout, "stacks"));
    }

    @Test
    void aLostHostEndsItsJobAndGetsANewAgentForTheNext() throws IOException {
        Run lost = new Run(Fault.HANG, 4).begin();
        spawner.stuck.acquireUninterruptibly();
        logins.cutOff("n2");

        assertThat(lost.failures()).containsExactly(new Failure.HostLost("n2", List.of(1, 3), "cut off"));
        new Run(Fault.NONE, 4).begin().check("after it");
    }

    @Test
    void aHostThatRefusesStartsNoRank() throws IOException {
        var refused = new Run(Fault.NONE, 4);
        refused.hosts = List.of("n1", "down");

        assertThat(refused.begin().failures()).singleElement().isInstanceOf(Failure.HostsFailed.class);
        assertThat(refused.console.err.size()).isZero();
    }

    private final class Run implements JobObserver {
        final Fault fault;
        final int size;
        List<String> hosts = List.of("n1", "n2");
        int victim = 1;
        int lines = 2;
        int input;
        long pauseNanos;
        boolean reads = true;
        Duration timeout;
        Consumer<Milestone> tracer;
        FakeConsole console;
        JobDriver driver;

        Run(Fault fault, int size) {
            this.fault = fault;
            this.size = size;
        }

        Run begin() throws IOException {
            console = new FakeConsole(input, pauseNanos);
            if (reads) {
                console.reading.complete(null);
            }
            var caller = new CallerProcess(
                    "self", new Caller(List.of(), Map.of(), "/"), CallerAttributes.NONE, false, false, false, false);
            driver = new JobDriver(
                    logins.pool,
                    new Logins(ACCESS, SECOND, Map.of(), "/"),
                    request(),
                    caller,
                    console,
                    new WriteDeadline(),
                    this);
            driver.begin();
            return this;
        }

        List<Failure> failures() {
            assertThat(driver.awaitEnd(30_000)).as("the job ends").isTrue();
            List<Failure> failures = driver.failures();
            driver.output().close();
            return failures;
        }

        void check(String which) {
            List<Failure> failures = failures();
            if (FAILURES.containsKey(fault)) {
                assertThat(failures).as(which).singleElement().isInstanceOf(FAILURES.get(fault));
                if (failures.getFirst() instanceof Failure.OfRank blamed) {
                    assertThat(blamed.rank().rank()).as(which).isEqualTo(victim);
                }
                return;
            }
            assertThat(failures).as(which).isEmpty();
            int[] seen = new int[size];
            for (String line : console.out.toString(UTF_8).lines().toList()) {
                int rank = Integer.parseInt(line.substring(0, line.indexOf(' ')));
                assertThat(line).as(which).isEqualTo(FakeSpawner.line(rank, seen[rank]++));
            }
            assertThat(seen).as(which).containsOnly(lines);
            assertThat(console.err.toString(UTF_8).lines())
                    .as(which)
                    .hasSize(size + (fault == Fault.SPAWN ? 2 : 0))
                    .contains("read " + input);
        }

        @Override
        public Consumer<Milestone> tracer() {
            return tracer;
        }

        @Override
        public Event.Inspected inspect(TimeLimit limit) {
            return new Event.Inspected(limit, "stacks", false);
        }

        private JobRequest request() {
            List<Slot> slots = hosts.stream()
                    .map(host -> new Slot(Host.named(host), Map.of()))
                    .toList();
            var ranks = new ArrayList<JobRequest.Rank>();
            for (int rank = 0; rank < size; rank++) {
                ranks.add(new JobRequest.Rank(slots.get(rank % slots.size()), 0));
            }
            List<String> command = List.of("app", fault.name(), "" + victim, "" + lines);
            return new JobRequest(
                    "",
                    slots,
                    List.of(new JobRequest.Program(command, "/", null, Map.of())),
                    ranks,
                    size,
                    false,
                    null,
                    Binding.NONE,
                    PmiChoice.AUTO,
                    new JobRequest.Streams(0, JobRequest.Label.NONE, null, false, StdoutKind.PIPE),
                    new JobRequest.Ending(null, timeout, SECOND, false, false),
                    new JobRequest.Debugging(false, null, false, -1, false));
        }
    }
}
