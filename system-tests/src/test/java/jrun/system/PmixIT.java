package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Open MPI, served through the libpmix of each node. */
class PmixIT extends ClusterTest {
    private static final String IN_TURN = "-np 4 -H node1,node2";
    private static final List<String> ALLREDUCE = eachRank(
            4, rank -> "%d of 4 on node%d sum=6 node=%d,%d".formatted(rank, rank % 2 + 1, rank % 2, rank % 2 + 2));

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5"})
    void oneJobBehindAScriptInsideAnotherLaunchersJob(Mpi library) throws IOException {
        Path wrapper = script("wrapper", """
                [ $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_LOCAL_RANK = $JRUN_RANK/$JRUN_LOCAL_RANK ] && "$@"
                """);

        jrun(IN_TURN, wrapper, build(library, "allreduce"))
                .env("PMIX_SERVER_URI41", "outer.0;tcp4://127.0.0.1:1")
                .env("OMPI_MCA_ess", "singleton")
                .run()
                .succeeded()
                .printed(ALLREDUCE);
    }

    @Test
    void addressesAreFetchedOnDemand() throws IOException {
        jrun(IN_TURN + " --verbose", build(Mpi.OPEN_MPI_4, "allreduce"))
                .env("OMPI_MCA_pmix_base_async_modex", 1)
                .env("OMPI_MCA_pmix_base_collect_data", 0)
                .run()
                .exited(0)
                .printed(ALLREDUCE)
                .says("PMIx fetch");
    }

    @ParameterizedTest
    @CsvSource({
        "node1:2, exit-0-before-init, 125, barrier|MPI_Init",
        "'node1,node2', exit-0-before-init, 125, barrier|MPI_Init",
        "'node1,node2', exit-0-after-init, 125, MPI_Finalize",
        "node1:2, segfault, 139, SIGSEGV"
    })
    void aRankFails(String hosts, String fault, int status, String cause) throws IOException {
        jrun("-H " + hosts, build(Mpi.OPEN_MPI_4, "misbehave"), 1, fault)
                .run()
                .exited(status)
                .says("rank 1.*node", cause)
                .within(20);
    }

    @Test
    @ColdOnly
    void aLateRankIsNamed() throws IOException {
        Path late = script("late", "[ $JRUN_RANK = 1 ] && sleep 600; exec \"$@\"");

        jrun("-H node1:2 --init-timeout 3", late, build(Mpi.OPEN_MPI_4, "allreduce"))
                .run()
                .exited(124)
                .says("barrier 1", "rank 1.*not contacted");
    }

    @Test
    void ranksOfTwoFamiliesAreAnErrorAndNoHang() throws IOException {
        jrun("-H node1,node2 -n 1", build(Mpi.OPEN_MPI_4, "allreduce"))
                .with(":", "-n", 1, build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(125)
                .says("rank 0 on node1.*PMIx.*rank 1 on node2");
    }

    @Test
    @ColdOnly
    void oneMachineStandsForTwoNodes() throws IOException {
        jrun("--launcher local -H a:2,b:2", build(Mpi.OPEN_MPI_4, "allreduce"))
                .run()
                .succeeded()
                .printed(eachRank(4, rank -> rank + " of 4 on head sum=6 node=" + (rank < 2 ? "0,1" : "2,3")));
    }

    @Test
    @ColdOnly
    void aKilledAgentLeavesNoServerAndNoSharedMemory() throws IOException {
        Running job = jrun("-H node1:2", build(Mpi.OPEN_MPI_4, "misbehave"), 0, "hang")
                .start()
                .awaitOut("ready");
        assertThat(node1.path("/dev/shm")).isNotEmptyDirectory();

        processesOf("jrun-agent").getFirst().kill();

        // The harness looks for what is left.
        job.finish().exited(125);
    }

    @Test
    void aLibraryThatCannotBeUsedIsExplained() throws IOException {
        Path program = build(Mpi.OPEN_MPI_4, "allreduce");

        jrun("-H node1 --pmix-library", dir.resolve("missing.so"), program)
                .run()
                .exited(125)
                .says("node1", "missing.so");
        jrun("-H node1 --pmix-library", file("text.so", "no library\n"), program)
                .run()
                .exited(125)
                .printed()
                .says("node1", "text.so", "install", "libpmix2");
    }

    @Test
    void aKilledServerEndsItsJob() throws IOException {
        Running job = jrun("-H node1", build(Mpi.OPEN_MPI_4, "misbehave"), 0, "hang")
                .start()
                .awaitOut("ready");

        List<LiveProcess> servers = processesOf("jrun-pmix");
        assertThat(servers).hasSize(1);
        servers.getFirst().kill();

        job.finish().exited(125).says("node1", "PMIx server", "signal 9");
    }

    @Test
    void aJobThatDoesNotAskStartsNoServer() throws IOException {
        Running job = jrun("-H node1", build(Mpi.MPICH_4, "misbehave"), 0, "hang")
                .start()
                .awaitOut("ready");

        assertThat(processesOf("jrun-pmix")).isEmpty();

        job.signal("TERM").finish().exited(143);
    }

    private List<LiveProcess> processesOf(String role) {
        return node1.processes().stream()
                .filter(process -> process.commandLine().startsWith(role + " "))
                .toList();
    }
}
