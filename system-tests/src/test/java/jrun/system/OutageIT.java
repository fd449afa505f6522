package jrun.system;

import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

/** No job is ended for a host that comes back in time. */
@ColdOnly
class OutageIT extends ClusterTest {
    /** TCP tries again 3.1, 6.3 and 12.7 s after it first sent, so nothing of its own falls between 7 and 9 s. */
    private static final String LIMIT = "--lost-timeout 9 ";

    private static final long OUTAGE_MILLIS = 7500;

    @Test
    void anOutageShorterThanTheLimitIsSurvived() throws Exception {
        // node2 can only use its SSH channel, and node3's kernel would by itself give up after 3 s.
        head.firewall("ip saddr " + node2.address() + " tcp dport 7000 reject with tcp reset");
        node3.alter("sysctl -qw net.ipv4.tcp_retries2=4", "sysctl -qw net.ipv4.tcp_retries2=15");
        String ticking = "echo ready; until [ -e go ]; do echo tick >&2; sleep 0.1; done";
        Running cold =
                job(LIMIT + "--port 7000 -H node1,node2,node3", ticking).start().awaitOut("ready", 3);
        jrun("up " + LIMIT + "-H node4").run().succeeded();
        Running resident = job("-H node4", ticking).start().awaitOut("ready");

        head.cutOff();
        Thread.sleep(OUTAGE_MILLIS);
        head.root().line("nft delete table inet cut").run().succeeded();
        open("go");

        cold.finish().exited(0);
        resident.finish().exited(0);
        jrun("down").run().succeeded();
    }
}
