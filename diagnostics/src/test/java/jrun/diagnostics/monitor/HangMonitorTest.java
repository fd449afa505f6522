package jrun.diagnostics.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import jrun.coordinator.job.RunningJob;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.model.request.JobRequest;
import jrun.protocol.Phase;
import jrun.protocol.Question;
import jrun.protocol.RankActivity;
import jrun.protocol.Reply;
import org.junit.jupiter.api.Test;

/** A job whose one late rank changes state, with a clock that jumps a minute at every look. */
class HangMonitorTest implements RunningJob {
    private static final long MINUTE = 60_000_000_000L;

    private final ArrayDeque<RankActivity.State> states = new ArrayDeque<>();
    private final List<String> reports = new ArrayList<>();
    private long now = System.nanoTime() + MINUTE;

    @Test
    void repeatsOnlyOnALastingChange() {
        RankActivity.State sleeping = RankActivity.State.SLEEPING;
        RankActivity.State stopped = RankActivity.State.STOPPED;
        states.addAll(List.of(sleeping, sleeping, RankActivity.State.RUNNING, sleeping, stopped, stopped, stopped));
        var request = new JobRequest(
                "",
                List.of(),
                List.of(new JobRequest.Program(List.of("app"), "/", null, Map.of())),
                List.of(new JobRequest.Rank(new Slot(Host.named("node0"), Map.of()), 0)),
                1,
                false,
                null,
                null,
                null,
                null,
                new JobRequest.Ending(null, null, Duration.ZERO, false, false),
                new JobRequest.Debugging(false, null, false, -1, false));
        new HangMonitor(this, request, new Diagnosis(this, request, Map.of()), System.nanoTime(), false).keep();
        assertThat(reports).hasSize(2);
        assertThat(reports.get(0)).contains("rank 1 (node0, pid 101)", "sleeping");
        assertThat(reports.get(1)).contains("rank 1 (node0, pid 101)", "stopped");
    }

    @Override
    public boolean awaitEnd(long millis) {
        states.poll();
        now += MINUTE;
        return states.isEmpty();
    }

    @Override
    public Snapshot snapshot() {
        List<RankView> ranks =
                List.of(StallTest.rank(0, 0, Phase.IN_BARRIER, 1, true), StallTest.rank(1, 0, Phase.STARTED, 0, false));
        return new Snapshot("id", List.of("app"), 0, 0, now, states.isEmpty(), List.of(new Snapshot.Ranks(1, ranks)));
    }

    @Override
    public CompletableFuture<Reply> ask(int agent, Question question, Duration timeout) {
        assertThat(question).as("nothing is traced unasked").isNotInstanceOf(Question.Stacks.class);
        return CompletableFuture.completedFuture(
                question instanceof Question.Activities
                        ? new Reply.Activities(Map.of(
                                0, new RankActivity(100, "app", RankActivity.State.SLEEPING, 0, "", true),
                                1, new RankActivity(101, "app", states.peek(), 0, "", true)))
                        : new Reply.Unavailable("no answer"));
    }

    @Override
    public void write(String text) {
        reports.add(text);
    }

    @Override
    public void showProgress(String line) {
        throw new AssertionError("there is no terminal");
    }

    @Override
    public void cancel(Failure why) {
        throw new AssertionError("a report ends nothing");
    }
}
