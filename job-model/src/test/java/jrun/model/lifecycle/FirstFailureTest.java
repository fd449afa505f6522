package jrun.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import jrun.linux.ExitStatus;
import jrun.protocol.Phase;
import org.junit.jupiter.api.Test;

class FirstFailureTest {
    private static final long MILLI = 1_000_000;

    private final FirstFailure verdict = new FirstFailure();

    @Test
    void theEarlierFailureWinsEvenIfItIsHeardOfLater() {
        verdict.consider(exited(1, 4), 20 * MILLI);
        verdict.consider(exited(0, 3), 10 * MILLI);
        verdict.consider(exited(2, 5), 30 * MILLI);
        assertThat(verdict.failure().status()).isEqualTo(3);
    }

    @Test
    void aLibrarysAbortYieldsToTheExitThatCausedIt() {
        verdict.consider(new Failure.Aborted(rank(1), 605_699_343, ""), 10 * MILLI);
        verdict.consider(exited(0, 3), 20 * MILLI);
        assertThat(verdict.failure().status()).isEqualTo(3);
    }

    @Test
    void aProgramsOwnAbortDoesNot() {
        verdict.consider(new Failure.Aborted(rank(1), 7, ""), 10 * MILLI);
        verdict.consider(exited(0, 3), 20 * MILLI);
        assertThat(verdict.failure().status()).isEqualTo(7);
    }

    @Test
    void aLostHostExplainsTheRankThatFailedJustBefore() {
        verdict.consider(exited(0, 1), 10 * MILLI);
        verdict.consider(new Failure.HostLost("node2", List.of(1), ""), 200 * MILLI);
        assertThat(verdict.failure()).isInstanceOf(Failure.HostLost.class);
    }

    @Test
    void nothingReplacesAnInterrupt() {
        verdict.consider(new Failure.Interrupted(2, true), 20 * MILLI);
        verdict.consider(exited(0, 3), 10 * MILLI);
        assertThat(verdict.failure().status()).isEqualTo(130);
    }

    @Test
    void anAbortCodeThatDoesNotFitIsStillAFailure() {
        assertThat(new Failure.Aborted(rank(0), 256, "").status()).isEqualTo(1);
        assertThat(new Failure.Aborted(rank(0), -1, "").status()).isEqualTo(255);
    }

    private static Failure exited(int rank, int code) {
        return new Failure.Exited(rank(rank), new ExitStatus(code, 0), false);
    }

    private static RankView rank(int rank) {
        return new RankView(0, rank, "node1", 1, 100, Phase.STARTED, 0, false, 0, null);
    }
}
