package jrun.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import jrun.linux.Signals;
import org.junit.jupiter.api.Test;

class KillSequenceTest {
    private static final long SECOND = 1_000_000_000;

    private final List<String> done = new ArrayList<>();
    private final KillSequence ending = new KillSequence(
            3 * SECOND, signal -> done.add(Signals.name(signal)), nanos -> {}, () -> done.add("give up"));

    @Test
    void eachStepWaitsForItsTime() {
        ending.beginSoon(0);
        for (int second = 1; second <= 11; second++) {
            done.add("" + second);
            ending.tick(second * SECOND);
        }
        assertThat(String.join(" ", done)).isEqualTo("1 2 3 SIGTERM 4 5 6 SIGKILL 7 8 9 10 11 give up");
    }

    @Test
    void theCallersDeathKeepsTheGrace() {
        ending.requested(Signals.TERM, 0);
        ending.requested(Signals.KILL, SECOND);
        ending.tick(2 * SECOND);

        assertThat(done).containsExactly("SIGTERM");
    }

    @Test
    void aDoubledSigtermKeepsTheGrace() {
        ending.requested(Signals.TERM, 0);
        ending.requested(Signals.TERM, 1000);
        assertThat(done).containsExactly("SIGTERM");
    }

    @Test
    void hammeringCtrlCKillsButStillWaitsForTheNodes() {
        for (int press = 0; press < 5; press++) {
            ending.requested(Signals.INT, press);
        }
        assertThat(done).containsExactly("SIGINT", "SIGKILL");
    }
}
