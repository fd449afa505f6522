package jrun.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.model.request.JobRequest;
import org.junit.jupiter.api.Test;

class DeadlinesTest {
    private static final long SECOND = 1_000_000_000;

    private final List<Effect> effects = new ArrayList<>();
    private final Deadlines deadlines = new Deadlines(
            new JobRequest.Ending(Duration.ofSeconds(2), Duration.ofSeconds(100), Duration.ZERO, false, false),
            effects::add);

    @Test
    void theJobEndsEvenIfItsInspectionNeverDoes() {
        deadlines.begin(0);

        assertThat(deadlines.tick(100 * SECOND)).isNull();
        assertThat(effects).contains(new Effect.Inspect(TimeLimit.JOB));
        long backstop = ((Effect.WakeAt) effects.getLast()).nanos();
        assertThat(deadlines.tick(backstop - 1)).isNull();
        assertThat(deadlines.tick(backstop))
                .isEqualTo(new Failure.OutOfTime(TimeLimit.JOB, Duration.ofSeconds(100), ""));
    }

    @Test
    void startUpGetsItsTimeAgainWhenMpiBeginsLate() {
        deadlines.begin(0);
        deadlines.tick(2 * SECOND);
        assertThat(deadlines.inspected(new Event.Inspected(TimeLimit.INIT, null, true), 3 * SECOND))
                .isNull();
        effects.clear();

        deadlines.mpiBegan(10 * SECOND);
        deadlines.mpiBegan(11 * SECOND);
        deadlines.tick(12 * SECOND);

        assertThat(effects).containsExactly(new Effect.WakeAt(12 * SECOND), new Effect.Inspect(TimeLimit.INIT));
    }
}
