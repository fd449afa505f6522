package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.Prerequisites;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;

/** Other people's MPI programs, unchanged and with no option. */
class ApplicationsIT extends ClusterTest {
    @Test
    void hpcChallengeWithItsLinpack() throws IOException {
        requirePrograms("hpcc");
        String example = Files.readString(Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt"));
        file("hpccinf.txt", example.replaceFirst("1000( +Ns)", "200$1").replaceFirst("2( +Ps)", "1$1"));

        jrun("-H node1,node2 hpcc").limit(120).run().exited(0);

        assertThat(read("hpccoutf.txt"))
                .contains("CommWorldProcs=2", "Success=1", "HPL_N=200")
                .doesNotContain("FAILED");
    }

    @Test
    void intelsMpiBenchmarks() throws IOException {
        Prerequisites.require(Mpi.INTEL_MPI, "ApplicationsIT.intelsMpiBenchmarks");

        Result result = jrun("-H node1,node2", Mpi.INTEL_MPI.tool("IMB-MPI1"))
                .line("-msglog 4:6 -iter 5 PingPong Allreduce Alltoall")
                .env(Mpi.INTEL_MPI.environment())
                .run()
                .exited(0);

        assertThat(result.out()).contains("Benchmarking Alltoall", "#processes = 2", "entering MPI_Finalize");
    }

    @Test
    void mpi4pyBehindItsInterpreter() throws IOException {
        file("app.py", """
                from mpi4py import MPI
                world = MPI.COMM_WORLD
                print(world.rank, world.allgather(MPI.Get_processor_name()))
                """);

        jrun("-H node1:2,node2 /usr/bin/python3 app.py")
                .run()
                .succeeded()
                .printed(eachRank(3, rank -> rank + " ['node1', 'node1', 'node2']"));
    }
}
