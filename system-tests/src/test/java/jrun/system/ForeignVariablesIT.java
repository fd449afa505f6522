package jrun.system;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Mpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The variables that steer other launchers are obeyed, or named as having no effect. */
class ForeignVariablesIT extends ClusterTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"OMPI_MCA_orte_default_hostfile", "PRTE_MCA_prte_default_hostfile", "I_MPI_HYDRA_HOST_FILE"})
    void aDefaultHostfilePlacesTheRanks(String variable) throws IOException {
        file("hosts", "node3 slots=2\nnode2 slots=2\n");

        job("-n 4", WHERE).env(variable, "hosts").run().succeeded().printed("0 node3", "1 node3", "2 node2", "3 node2");
    }

    @Test
    void aJobAsKubernetesMpiOperatorLaunchesIt() throws IOException {
        jrun("-n 2", build(Mpi.OPEN_MPI_4, "whoami"))
                .env("OMPI_MCA_orte_default_hostfile", file("hosts", "node4 slots=1\nnode2 slots=1\n"))
                .env("OMPI_MCA_orte_keep_fqdn_hostnames", "true")
                .env("OMPI_MCA_orte_set_default_slots", 1)
                .env("OMPI_MCA_plm_rsh_args", "-o ConnectionAttempts=10")
                .run()
                .exited(0)
                .printed("0 of 2 on node4", "1 of 2 on node2")
                .says("no effect", "plm_rsh_args: use --ssh-option")
                .omits("hostfile", "fqdn", "slots");
    }

    @Test
    void aTimeLimitEndsTheJob() throws IOException {
        jrun("-H node1 sleep 20").env("I_MPI_JOB_TIMEOUT", 1).run().exited(124).within(15);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-H node1", "-H node1 -show"})
    void oneMessageNamesAllThatHasNoEffect(String options) throws IOException {
        var result = jrun(options + " -genv I_MPI_PIN_DOMAIN omp --mca orte_timestamp_output 1 true")
                .env("I_MPI_PERHOST", "allcores")
                .env("HYDRA_BOOTSTRAP", "slurm")
                .run()
                .exited(0)
                .says("no effect", "I_MPI_PIN_DOMAIN: use --bind-to", "orte_timestamp_output", "I_MPI_PERHOST")
                .omits("HYDRA_BOOTSTRAP");

        result.check(result.err().split("jrun: ").length == 2, "should have said it once");
    }

    @Test
    void whatJrunSetsForRanksIsNotNamedByAJrunInsideOne() throws IOException {
        jrun("-H head --bind-to core jrun -H head -show true")
                .env("HYDRA_TOPOLIB", "hwloc")
                .run()
                .exited(0)
                .says("(?s)HYDRA_TOPOLIB.*HYDRA_TOPOLIB")
                .omits("OMPI_", "I_MPI_", "MV2_", "MVP_", "MPIR_");
    }
}
