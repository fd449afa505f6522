package jrun.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class InputCreditTest {
    private static final byte[] PIECE = new byte[256 << 10];

    private int wanted;
    private final InputCredit credit = new InputCredit(
            InputSource.STDIN, 1, List.of(1, 2), effect -> wanted += effect instanceof Effect.Read ? 1 : 0);

    @Test
    void theSlowestNodeHoldsTheInputBackUntilItStopsReading() {
        int pieces = 0;
        for (; wanted > 0 && pieces < 100; pieces++) {
            wanted--;
            credit.read(PIECE);
            credit.taken(1, PIECE.length);
        }
        assertThat(pieces).isEqualTo(5);

        credit.drop(2);
        assertThat(wanted).isEqualTo(2);
    }

    @Test
    void nothingMoreIsAskedForAfterTheEnd() {
        credit.read(new byte[0]);

        assertThat(wanted).isEqualTo(2);
    }
}
