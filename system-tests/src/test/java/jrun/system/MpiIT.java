package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real MPI libraries across hosts. */
class MpiIT extends ClusterTest {
    private static final String NODES = " -hostfile ../hosts";

    @Test
    void sixteenRanksOfDebiansMpich() throws IOException {
        jrun("-np 16 -ppn 4" + NODES, build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(0)
                .printed(eachRank(16, rank -> {
                    int first = rank / 4 * 4;
                    return "%d of 16 on node%d sum=120 node=%d,%d,%d,%d"
                            .formatted(rank, rank / 4 + 1, first, first + 1, first + 2, first + 3);
                }));
    }

    /** Debian's MPICH 4.0 cannot be used here: over UCX's TCP it often hangs in MPI_Finalize, under Hydra too. */
    @Test
    void theExchangedAddressesAreUsed() throws IOException {
        // Otherwise UCX finds shared memory between the hosts.
        jrun("-np 4" + NODES, build(Mpi.MPICH_5, "allreduce"))
                .env("UCX_TLS", "tcp,self")
                .run()
                .exited(0)
                .printed(eachRank(4, rank -> "%d of 4 on node%d sum=6 node=%d".formatted(rank, rank + 1, rank)));
    }

    @ParameterizedTest
    @EnumSource(names = {"MPICH_4", "MPICH_5", "MVAPICH_4", "INTEL_MPI"})
    void ranksPlacedInTurnKnowWhoSharesTheirNode(Mpi library) throws IOException {
        jrun("-np 8" + NODES, build(library, "allreduce"))
                .env(library.environment())
                .run()
                .exited(0)
                .printed(eachRank(8, rank -> "%d of 8 on node%d sum=28 node=%d,%d"
                        .formatted(rank, rank % 4 + 1, rank % 4, rank % 4 + 4)));
    }

    @Test
    void theLaunchingHostTakesPart() throws IOException {
        jrun("-H head:2,node1", build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(0)
                .printed(
                        "0 of 3 on head sum=3 node=0,1",
                        "1 of 3 on head sum=3 node=0,1",
                        "2 of 3 on node1 sum=3 node=2");
    }

    @Test
    void eachProgramGetsItsAppnum() throws IOException {
        Path program = build(Mpi.MPICH_4, "appnum");
        file("programs", "# two programs\n-n 1 " + program + " a\n-n 2 " + program + " b\n");
        var expected = List.of("0 of 3 app 0 a", "1 of 3 app 1 b", "2 of 3 app 1 b");

        jrun("-H node1,node2 -n 1 " + program + " a : -n 2 " + program + " b")
                .run()
                .exited(0)
                .printed(expected);
        jrun("-H node1,node2 -configfile programs").run().exited(0).printed(expected);
    }

    @Test
    void helloPassesItsTokenAcrossHosts() throws IOException {
        Result result = jrun("-H node1,node2,head jrun-hello").run().succeeded();

        assertThat(result.lines()).hasSize(3);
        assertThat(result.out())
                .containsPattern("(?i)rank 0.*node1")
                .containsPattern("(?i)rank 1.*node2")
                .containsPattern("(?i)rank 2.*head");
    }
}
