package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command lines of mpirun_rsh, Hydra and Open MPI, as their users type them. */
class CommandLineIT extends ClusterTest {
    private static final String REPORT = "echo $JRUN_RANK $(hostname) $MV2_USE_CUDA $MV2_IBA_HCA \"$@\"";

    @Test
    void aBareProgramInTheWorkingDirectory() throws IOException {
        script("a.out", REPORT);
        file("machinefile", "node1\nnode2\n");

        jrun("-np 2 -hostfile machinefile a.out").run().succeeded().printed("0 node1", "1 node2");
    }

    @Test
    void pathComesBeforeTheWorkingDirectory() throws IOException {
        script("hostname", "echo impostor");

        jrun("-H node1 hostname").run().succeeded().printed("node1");
    }

    @Test
    void ranksPerNode() throws IOException {
        script("ft.C.16", REPORT);

        jrun("-ppn 8 -np 16 -hostfile " + file("hostfile", "node1\nnode2\n") + " ./ft.C.16")
                .run()
                .succeeded()
                .printed(eachRank(16, rank -> rank + " node" + (rank / 8 + 1)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-np 2 node2 node3 MV2_USE_CUDA=0 ./cpi",
                "-np 2 --host node2,node3 -env MV2_USE_CUDA 0 ./cpi",
                "-n 2 -N 1 -H node2,node3 -x MV2_USE_CUDA=0 --map-by node --oversubscribe ./cpi"
            })
    void hostsAndVariablesInEachDialect(String line) throws IOException {
        script("cpi", REPORT);

        jrun(line).env("MV2_USE_CUDA", 1).run().succeeded().printed("0 node2 0", "1 node3 0");
    }

    @Test
    void optionsEndAtTheProgram() throws IOException {
        script("app", "echo \"$@\"");

        jrun("-np 2 ./app -m 256 -np 9").run().succeeded().printed("-m 256 -np 9", "-m 256 -np 9");
    }

    @Test
    void aHostfileAsPeopleTypeIt() throws IOException {
        script("app", REPORT);
        file("hosts", "\uFEFF# rack 1\r\nnode1:2:mlx5_0\r\n\r\n\tnode2:0 # down\r\nnode[3-4] slots=1\r\nnode1 1");

        jrun("-f hosts ./app")
                .run()
                .succeeded()
                .printed("0 node1 mlx5_0", "1 node1 mlx5_0", "2 node3", "3 node4", "4 node1");
    }

    @Test
    void aConfigFileOfMpirunRsh() throws IOException {
        script("app", REPORT);
        file("programs", "-n 1 : ./app a\n-n 2 : ./app b\n");

        jrun("-config programs -hostfile ../hosts").run().succeeded().printed("0 node1 a", "1 node2 b", "2 node3 b");
    }

    @Test
    void showStartsNothing() throws IOException {
        long logins = node1.logins();

        Result result =
                jrun("-show -np 3 -hostfile ../hosts touch started").run().succeeded();

        assertThat(result.out()).contains("hosts", "node1", "node3", "touch", "Remote command");
        assertThat(dir.resolve("started")).doesNotExist();
        assertThat(node1.logins()).isEqualTo(logins);
    }

    @Test
    @ColdOnly
    void aSchedulersAllocation() throws IOException {
        jrun("--launcher ssh hostname")
                .env(Map.of("SLURM_JOB_ID", "7", "SLURM_JOB_NODELIST", "node[2-3]", "SLURM_TASKS_PER_NODE", "2,1"))
                .run()
                .succeeded()
                .printed("node2", "node2", "node3");
        jrun("hostname")
                .env("PBS_JOBID", "7.head")
                .env("PBS_NODEFILE", file("nodes", "node4\nnode4\nnode1\n"))
                .run()
                .succeeded()
                .printed("node4", "node4", "node1");
    }

    @Test
    @ColdOnly
    void anotherGroup() throws IOException {
        node1.replaceIn("/etc/group", "\\z", "project:x:4300:hpc\n");

        jrun("-sg project -H node1 id -gn").run().succeeded().printed("project");
    }

    @Test
    void theModeUnderTestIsTheOneInUse() throws IOException {
        long logins = node1.logins();

        jrun("-H node1 true").run().succeeded();

        assertThat(node1.logins() - logins).isEqualTo(RESIDENT ? 0 : 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"jrun --timeout 1", "MPIEXEC_TIMEOUT=1 jrun"})
    void aTimeLimit(String start) throws IOException {
        shell(start + " -H head,node1 sleep 600").run().exited(124).says("time").within(20);
    }
}
