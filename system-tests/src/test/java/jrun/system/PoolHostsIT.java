package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that names no hosts runs on the pool's, whether or not the pool serves it. */
@ColdOnly
class PoolHostsIT extends ClusterTest {
    @BeforeEach
    void up() throws IOException {
        jrun("up -H node1,node2:2").run().succeeded();
    }

    @AfterEach
    void down() throws IOException {
        jrun("down").run().succeeded();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jrun sh -c hostname -",
                "jrun --lost-timeout 5 hostname",
                "jrun -configfile <(echo hostname)",
                "taskset -c 0 jrun hostname"
            })
    void theSameHosts(String command) throws IOException {
        shell(command).run().succeeded().printed("node1", "node2", "node2");
    }

    @Test
    void notWithCold() throws IOException {
        jrun("--cold hostname").run().succeeded().printed("head");
    }

    @Test
    void afterTheCoordinatorsDeathUntilDown() throws IOException {
        head.agent().kill();
        await("the pool ends", () -> testbed.processes().isEmpty());

        jrun("hostname").run().exited(0).printed("node1", "node2", "node2").says("pool has died");
        jrun("down").run().succeeded();
        jrun("hostname").run().succeeded().printed("head");
    }

    @Test
    void aHostfileThatIsSlowToBeWritten() throws IOException {
        long logins = node1.logins();

        shell("mkfifo late; (sleep 4; for i in {1..10}; do echo node1; sleep 0.1; done > late) & jrun -f late hostname")
                .limit(20)
                .run()
                .succeeded()
                .printed(eachRank(10, _ -> "node1"));

        assertThat(node1.logins()).isEqualTo(logins);
    }

    @Test
    void downInOneTaskOfAJobArrayLeavesTheOthersPool() throws IOException {
        String task = "LSB_JOBID=7 LSB_JOBINDEX=";

        shell(task + "1 jrun up -H node3; " + task + "2 jrun down; " + task + "1 jrun hostname; " + task
                        + "1 jrun down")
                .run()
                .succeeded()
                .printed("node3");
    }
}
