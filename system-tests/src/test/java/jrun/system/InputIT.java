package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** jrun's stdin. */
class InputIT extends ClusterTest {
    @ParameterizedTest
    @CsvSource({"'',4 0 0", "--stdin 2,0 0 4", "--stdin all,4 4 4", "--stdin none,0 0 0"})
    void theChosenRanksReadItAndTheOthersSeeItsEnd(String option, String bytes) throws IOException {
        file("input", "data");
        script("count", "echo $JRUN_RANK $(wc -c)");

        shell("jrun " + option + " -H node1:2,node2 ./count < input")
                .run()
                .succeeded()
                .printed(eachRank(3, rank -> rank + " " + bytes.split(" ")[rank]));
    }

    @Test
    void aGigabyteArrivesExactly() throws IOException {
        shell(
                        "mkfifo copy; cksum < copy > sent & seq 120000000 | tee copy | jrun -H node1 cksum > received && wait && cmp sent received")
                .limit(180)
                .run()
                .succeeded();

        assertThat(read("received")).endsWith(" 1088888898\n");
    }

    @Test
    void ranksThatHaveEndedOrDoNotReadKeepItFromNobody() throws IOException {
        script("rank", """
        case $JRUN_RANK in
          0) exit;;
          1|3) until [ -e counted ]; do sleep 0.05; done; wc -c;;
          2) sleep 0.5; wc -c; touch counted;;
        esac""");

        shell("{ sleep 1; head -c 5000000 /dev/zero; } | jrun --stdin all -H node1,node2:2,node3 ./rank")
                .limit(20)
                .run()
                .succeeded()
                .printed("5000000", "5000000", "5000000");
    }

    @Test
    void aClosedStdinReadsAsEmpty() throws IOException {
        shell("jrun -H node1 wc -c <&-").run().succeeded().printed("0");
    }
}
