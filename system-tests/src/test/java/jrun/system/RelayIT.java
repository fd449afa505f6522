package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Agents that start and relay for other agents: here node1 for node2, and node3 for node4. */
@ColdOnly
class RelayIT extends ClusterTest {
    private static final String TREE = "--fanout 2 -f ../hosts";

    @Test
    void mpiInputAndOutputPassThroughRelays() throws IOException {
        // So the job can only run as a tree.
        node2.firewall("ip saddr " + head.address() + " drop");
        node4.firewall("ip saddr " + head.address() + " drop");
        var expected =
                new ArrayList<>(eachRank(4, rank -> "%d of 4 on node%d sum=6 node=%d".formatted(rank, rank + 1, rank)));
        expected.addAll(eachRank(80_000, line -> line / 20_000 + " " + (line % 20_000 + 1)));
        expected.add("input");

        job("--stdin 3 " + TREE, "cat; seq -f \"$JRUN_RANK %.0f\" 20000; exec " + build(Mpi.MPICH_4, "allreduce"))
                .run("input\n")
                .succeeded()
                .printed(expected);
    }

    @Test
    void nodesThatMayNotReachEachOtherAreStartedDirectly() throws IOException {
        node2.firewall("iif eth0 ip saddr != " + head.address() + " drop");
        node4.startSshd("-o", "AllowUsers=*@" + head.address());

        job("--connect-timeout 6 " + TREE, WHERE).run().succeeded().printed("0 node1", "1 node2", "2 node3", "3 node4");
    }

    @Test
    void aBadHostBehindARelayIsNamed() throws IOException {
        node4.startSshd("-o", "DenyUsers=hpc");

        jrun(TREE + " touch started").run().exited(125).says("node4").omits("node[1-3]");

        assertThat(dir.resolve("started")).doesNotExist();
    }

    @Test
    void aRankBehindARelayIsNamed() throws IOException {
        job(TREE, "[ $JRUN_RANK = 3 ] && exit 5; sleep 600")
                .run()
                .exited(5)
                .says("rank 3.*node4")
                .omits("node3");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void aRelayOrAnAgentBehindItIsKilled(int node) throws IOException {
        Running job = idleJob(TREE, 4, "setsid -f sleep 600");

        testbed.node(node).agent().kill();

        assertRanksGoneWithin(5);
        job.finish().exited(125).says("node" + node).omits("node[12]");
    }
}
