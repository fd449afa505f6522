package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Host;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Agents find their way back to the launcher on awkward networks. */
@ColdOnly
class CheckInIT extends ClusterTest {
    @Test
    void theLaunchersNameIsALoopbackAddress() throws IOException {
        for (Host host : List.of(head, node1)) {
            host.replaceIn("/etc/hosts", ".* head", "127.0.1.1 head");
        }

        assertThat(checkIn("")).startsWith(head.address() + ":");
    }

    @Test
    void theNodesReachOnlyOneOfSeveralNetworks() throws IOException {
        addNetworkThatNoNodeIsOn();
        head.replaceIn("/etc/hosts", ".* head", "198.19.0.1 head");

        assertThat(checkIn("")).startsWith(head.address() + ":");
    }

    @Test
    void ifaceAndPortPinTheChoice() throws IOException {
        head.alter("ip addr add 198.18.0.254/24 dev eth0", "ip addr del 198.18.0.254/24 dev eth0");

        assertThat(checkIn("--iface 198.18.0.254 --port 7000 ")).isEqualTo("198.18.0.254:7000");
    }

    @Test
    void aRangeOfPortsSkipsOneInUse() throws IOException {
        head.startSshd("-p", 7000);

        assertThat(checkIn("--iface eth0 --port 7000-7001 ")).isEqualTo(head.address() + ":7001");
        jrun("--port 7000 -H node1 true").run().exited(125).says("7000", "in use");
    }

    @ParameterizedTest
    @CsvSource({"drop,auto", "reject with tcp reset,auto", "drop,ssh"})
    void aFirewallSendsTheJobOverSsh(String verdict, String launcher) throws IOException {
        head.firewall("iif eth0 tcp flags == syn " + verdict);
        Path program = build(Mpi.MPICH_4, "allreduce");

        job("--connect-timeout 60 --launcher " + launcher + " -H node1,node2", "cat; exec " + program)
                .run("input\n")
                .exited(0)
                .within(20)
                .printed("input", "0 of 2 on node1 sum=1 node=0", "1 of 2 on node2 sum=1 node=1");
    }

    private void addNetworkThatNoNodeIsOn() throws IOException {
        head.alter(
                "ip link add admin type bridge; ip addr add 198.19.0.1/24 dev admin; ip link set admin up",
                "ip link del admin");
    }

    /** Returns the address and port that node1's agent is connected to. */
    private String checkIn(String options) throws IOException {
        Result result = job(options + "-H node1", "ss -Htn state established '( sport != 22 )'")
                .run()
                .succeeded();
        assertThat(result.lines()).as("connections other than SSH").hasSize(1);
        return result.out().strip().replaceAll(".*\\s|\\[::ffff:|]", "");
    }
}
