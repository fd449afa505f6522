package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Host;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

/** The three failures of MPI_Init in docs/troubleshooting.md. */
@ColdOnly
class FabricIT extends ClusterTest {
    @Test
    void roceAdaptersAreNamedByTheFailingRun() throws IOException {
        for (Host host : List.of(node1, node2)) {
            new Hardware(host, dir).rocePort("mlx4_0", 1).mount();
        }
        Path program = build(Mpi.MPICH_4, "startup");
        jrun("-H node1,node2", program, "no-hca").run().exited(1).says("node\\[1-2].*RoCE", "MV2_USE_RoCE=1");
        jrun("-H node1,node2 MV2_USE_RoCE=1", program, "no-hca").run().succeeded();
        jrun("-H node1,node2", build(Mpi.MPICH_4, "misbehave"), 1, "abort-7")
                .run()
                .exited(7)
                .omits("MV2_USE_RoCE");
    }

    @Test
    void aMissingSubnetManagerIsNamedByTheFailingRun() throws IOException {
        for (Host host : List.of(node1, node2)) {
            new Hardware(host, dir)
                    .downPort("mlx4_0", 1)
                    .unmanagedPort("mlx4_0", 2)
                    .mount();
        }
        jrun("-H node1,node2", build(Mpi.MPICH_4, "startup"), "no-hca")
                .run()
                .exited(1)
                .says("node\\[1-2]", "port 1: Down", "port 2: Initializing.*SM LID 0", "subnet manager", "opensm");
        assertThat(jrun("doctor --quiet -H node1,node2").run().exited(1).out()).contains("subnet manager");
    }

    @Test
    void aSpinAfterTheExchangeShowsInTheStacksAndTheOddHostInDoctor() throws IOException {
        new Hardware(head, dir).activePort("mlx4_0", 1, 1).downPort("mlx4_1", 1).mount();
        new Hardware(node2, dir).activePort("mlx4_0", 1, 2).gpu("Tesla K40m").mount();
        new Hardware(node3, dir).activePort("mlx4_0", 1, 3).gpu("Tesla K40m").mount();
        Path program = build(Mpi.MPICH_4, "startup");
        jrun("-H head,node2", program, "spin").run().succeeded();
        jrun("-H node2,node2", program, "spin").run().succeeded();
        Running hung = jrun("--init-timeout 6 -H node2,node3", program, "spin").start();
        assertThat(jrun("doctor -H head,node2,node3").run().succeeded().out())
                .containsPattern(
                        "ok +rdma +node\\[2-3]: mlx4_0 port 1: Active, LinkUp, InfiniBand, 56 Gb.*SM LID 1\\s+LIDs 2-3")
                .containsPattern("note +rdma +head: .*\\s+mlx4_1 port 1: Down")
                .containsPattern("ok +gpu +node\\[2-3]: 1 GPU, Tesla K40m")
                .containsPattern("note +gpu +head: no GPU");
        hung.finish()
                .exited(124)
                .says("ranks 0-1 \\(node\\[2-3]\\) are still in MPI_Init", "MPI_Init\\s+poll_for_peer");
    }
}
