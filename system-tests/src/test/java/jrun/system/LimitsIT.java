package jrun.system;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node's resource limits, set as its login would set them. */
@ColdOnly
class LimitsIT extends ClusterTest {

    @Test
    void softLimitsAreRaisedAsFarAsNeeded() throws IOException {
        manyRanksUnder("-Sn 100 -Su 180").succeeded();
    }

    @ParameterizedTest
    @CsvSource({"-n 100, descriptors|open files", "-u 180, processes"})
    void aHardLimitIsReportedWithTheNumberNeeded(String limit, String resource) throws IOException {
        manyRanksUnder(limit).exited(125).says("node1", resource, "\\b(?!200\\b)([2-9]\\d\\d|\\d{4})\\b");
    }

    @Test
    void ranksMayLockAllTheMemoryThatTheNodeAllows() throws IOException {
        atLogin(node1, "ulimit -l 60; ulimit -Sl 8");

        job("-H node1", "ulimit -Sl").run().succeeded().printed("60");
    }

    @Test
    void theCallersLimitsStopAtTheNodes() throws IOException {
        atLogin(node1, "ulimit -s 4000 -c 0");

        shell("ulimit -Ss 6000 -Sc 100; jrun -H node1 bash --norc -c 'ulimit -Ss; ulimit -Sc'")
                .run()
                .exited(0)
                .printed("4000", "0");
    }

    /** As the second user, because the kernel counts a user's processes over every testbed on the machine. */
    private Result manyRanksUnder(String limits) throws IOException {
        head.write(testbed.home().resolveSibling("guest/.bashrc"), "[ $HOSTNAME != node1 ] || ulimit " + limits);
        return head.guest().line("jrun -H node1:200 sleep 1").run();
    }
}
