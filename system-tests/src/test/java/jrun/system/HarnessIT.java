package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Leftovers;
import org.junit.jupiter.api.Test;

/** Every other test trusts the harness to see what is left behind and to undo faults. */
@ColdOnly
class HarnessIT extends ClusterTest {
    @Test
    void seesAndRemovesLeftovers() throws IOException {
        node3.user().bash("setsid -f sleep 600; touch /tmp/a /dev/shm/b").run().succeeded();

        assertThat(String.join("\n", Leftovers.sweep(testbed))).contains("sleep 600", "/tmp/a", "/dev/shm/b");
    }

    @Test
    void undoesFaults() throws IOException {
        node1.cutOff();
        node1.stopSshd();
        head.replaceIn("/etc/hosts", "node1", "other");
        user().line("ssh node1 hostname").run().exited(255);

        testbed.repair();

        user().line("ssh node1 hostname").run().succeeded().printed("node1");
    }
}
