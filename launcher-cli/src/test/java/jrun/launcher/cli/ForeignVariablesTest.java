package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import jrun.protocol.wire.Codec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The variables that steer other launchers are obeyed, or named as having no effect. */
class ForeignVariablesTest {
    private User user;

    @BeforeEach
    void logIn(@TempDir Path home) {
        user = new User(home);
        user.file("hosts", "a slots=2\nb slots=2\n");
        user.file("other", "c\n");
        user.file("empty", "# no hosts\n");
    }

    private void export(String assignments) {
        for (String assignment : assignments.split(" +")) {
            String[] parts = assignment.split("=", 2);
            user.environment.put(parts[0], parts[1]);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMPI_MCA_orte_default_hostfile=hosts            | -f hosts                   |
            PRTE_MCA_prte_default_hostfile=hosts            | -f hosts                   |
            I_MPI_HYDRA_HOST_FILE=hosts                     | -f hosts                   |
            I_MPI_PERHOST=3                                 | -ppn 3                     | -f hosts
            OMPI_MCA_rmaps_base_n_pernode=3                 | -ppn 3                     | -f hosts
            OMPI_MCA_rmaps_ppr_pernode=true                 | -ppn 1                     | -f hosts
            PRTE_MCA_rmaps_default_mapping_policy=ppr:3:node| -ppn 3                     | -f hosts
            OMPI_MCA_rmaps_base_mapping_policy=node:OVERSUBSCRIBE | --map-by node        | -f hosts -n 5
            OMPI_MCA_hwloc_base_binding_policy=core         | --bind-to core             |
            PRTE_MCA_hwloc_default_binding_policy=package   | --bind-to socket           |
            HYDRA_BINDING=numa                              | --bind-to numa             |
            OMPI_MCA_orte_tag_output=1                      | --tag-output               |
            I_MPI_JOB_TIMEOUT=7                             | --timeout 7                |
            I_MPI_JOB_STARTUP_TIMEOUT=7                     | --connect-timeout 7        |
            MPIEXEC_UNIVERSE_SIZE=9                         | -usize 9                   |
            HYDRA_IFACE=lo                                  | --iface lo                 |
            OMPI_MCA_oob_tcp_if_include=lo                  | --iface lo                 |
            I_MPI_PORT_RANGE=5000:5100                      | --port 5000-5100           |
            MPIR_CVAR_CH3_PORT_RANGE=5000:5100              | --port 5000-5100           |
            """)
    void aVariableStandsForItsOption(String variable, String option, String others) {
        String line = (others == null ? "" : others) + " ./app";
        Command.Run typed = user.run(option + " " + line);
        assertThat(user.run(line)).isNotEqualTo(typed);

        export(variable);

        assertThat(user.run(line)).isEqualTo(typed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OMPI_MCA_plm_rsh_args=-p2222                    | --ssh-option
            PRTE_MCA_plm_ssh_agent=kubexec                  | --ssh-command
            OMPI_MCA_rmaps_base_mapping_policy=node:PE=2    | --cpus-per-rank
            OMPI_MCA_rmaps_base_mapping_policy=ppr:x:node   | -ppn takes
            OMPI_MCA_orte_abort_on_non_zero_status=0        | --keep-going
            OMPI_MCA_mca_base_env_list=A=1                  | -x
            OMPI_MCA_oob_tcp_if_include=10.0.0.0/8          | --iface takes
            OMPI_MCA_orte_default_hostfile=missing          | missing
            OMPI_MCA_orte_default_hostfile=empty            | no host with a slot
            OMPI_MCA_orte_default_dash_host=a:b:c:d         | port
            I_MPI_HYDRA_HOST_FILE=missing                   | missing
            I_MPI_PIN_PROCESSOR_LIST=0                      | --bind-to
            I_MPI_PIN_DOMAIN=omp                            | --bind-to
            I_MPI_PERHOST=allcores                          | -ppn takes
            HYDRA_IFACE=nosuch0                             | no interface nosuch0
            HYDRA_LAUNCHER=rsh                              | --launcher
            MPIEXEC_TIMEOUT=soon                            | --timeout takes
            MV2_FASTSSH_THRESHOLD=8                         | --fanout
            OMPI_MCA_ras_unlisted=1                         | no effect
            PRTE_MCA_unlisted=1                             | no effect
            HYDRA_UNLISTED=1                                | no effect
            I_MPI_HYDRA_UNLISTED=1                          | no effect
            MV2_MPIRUN_UNLISTED=1                           | no effect
            """)
    void whatCannotBeObeyedIsNamedAndChangesNothing(String variable, String advice) {
        Command.Run plain = user.run("-n 2 ./app");
        export(variable);

        Command.Run run = user.run("-n 2 ./app");

        assertThat(run.warning()).containsOnlyOnce(variable.split("=")[0]).contains("no effect", advice);
        assertThat(run.job()).isEqualTo(plain.job());
        assertThat(run.access()).isEqualTo(plain.access());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HYDRA_BOOTSTRAP=slurm I_MPI_HYDRA_BOOTSTRAP=slurm HYDRA_LAUNCHER_EXTRA_ARGS=--external-launcher",
                "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS=--external-launcher OMPI_MCA_plm_slurm_args=--external-launcher",
                "PRTE_MCA_plm_slurm_args=--external-launcher OMPI_MCA_plm_rsh_agent=ssh OMPI_ALLOW_RUN_AS_ROOT=1",
                "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                "OMPI_MCA_hwloc_base_binding_policy=none HYDRA_DEBUG=0 HYDRA_IFACE= I_MPI_PIN=0",
                "OMPI_MCA_schizo=ompi OMPI_MCA_orte_bound_at_launch=1 OMPI_MCA_ess_base_stream_buffering=1",
                "OMPI_MCA_plm=rsh OMPI_MCA_routed=radix OMPI_MCA_orte_launch=1 OMPI_MCA_orte_hnp_uri=1.0",
                "I_MPI_PIN_INFO=0 I_MPI_PIN_DOM=1 I_MPI_HYDRA_UUID=1 MV2_ENABLE_AFFINITY=0 MV2_COMM_WORLD_RANK=0",
                "OMPI_MCA_btl=self OMPI_MCA_hwloc_base_cpu_list=1 I_MPI_FABRICS=shm MV2_USE_CUDA=1 MPICH_PORT_RANGE=x",
                "HYDRA_FULL_ERROR=1 MPIEXEC_EXECUTABLE=jrun"
            })
    void whatAsksNothingOfJrunIsPassedOver(String variables) {
        Command.Run plain = user.run("-n 2 ./app");
        export(variables);

        assertThat(user.run("-n 2 ./app")).isEqualTo(plain);
    }

    @Test
    void ofTwoVariablesForOneOptionOneIsObeyedAndTheOtherNamed() {
        export("MPIEXEC_TIMEOUT=5 I_MPI_JOB_TIMEOUT=9 I_MPI_MPIEXEC_TIMEOUT=5");
        export("HYDRA_HOST_FILE=other OMPI_MCA_orte_default_dash_host=a");

        Command.Run run = user.run("./app");

        assertThat(run.job().ending().timeout()).hasSeconds(5);
        assertThat(User.placement(run.job())).isEqualTo("c");
        assertThat(run.warning())
                .contains("I_MPI_JOB_TIMEOUT: MPIEXEC_TIMEOUT", "dash_host: HYDRA_HOST_FILE")
                .doesNotContain("I_MPI_MPIEXEC_TIMEOUT");
    }

    @Test
    void openMpisDefaultHostsBeatTheFilesAndYieldToAnAllocation() {
        user.file(".config/jrun/config.yaml", "hostfile: other");
        export("OMPI_MCA_orte_default_dash_host=a:2,b");
        assertThat(user.placement("./app")).isEqualTo("a a b");
        assertThat(user.placement("-H x ./app")).isEqualTo("x");

        export("SLURM_NODELIST=given");
        assertThat(user.placement("./app")).isEqualTo("given");
        assertThat(user.placement("--mca orte_default_hostfile hosts ./app")).isEqualTo("given");
    }

    @Test
    void aSchedulersSlotsBeatIntelsRanksPerHostUnlessToldNotTo() {
        export("SLURM_NODELIST=a,b I_MPI_PERHOST=2");
        assertThat(user.placement("./app")).isEqualTo("a b");
        assertThat(user.run("./app").warning()).contains("I_MPI_PERHOST");

        export("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=off");
        assertThat(user.placement("./app")).isEqualTo("a a b b");
    }

    @Test
    void aBanOnSharingSlotsHoldsWhereTheyAreCounted() {
        export("OMPI_MCA_rmaps_base_no_oversubscribe=1");

        assertThat(user.refusal("-f hosts -n 5 ./app")).contains("OMPI_MCA_rmaps_base_no_oversubscribe forbids");
        assertThat(user.run("-n 2 ./app").warning()).contains("no_oversubscribe", "no slot counts");
    }

    @Test
    void aMissingHydraHostFileIsAnError() {
        export("HYDRA_HOST_FILE=missing");

        assertThat(user.refusal("./app")).startsWith("HYDRA_HOST_FILE");
    }

    @Test
    void anMcaOptionBeatsVariablesAndYieldsToJrunsOwnOption() {
        export("OMPI_MCA_rmaps_base_mapping_policy=socket JRUN_MAP_BY=slot");
        String line = "--mca orte_default_hostfile hosts --mca rmaps_base_mapping_policy node ./app";

        assertThat(user.placement(line)).isEqualTo("a b a b");
        assertThat(user.run(line).warning()).isNull();
        assertThat(user.placement("--map-by slot " + line)).isEqualTo("a a b b");
        assertThat(user.run("--mca plm_rsh_agent ssh " + line).warning()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca orte_timestamp_output 1 ./app                   | --mca orte_timestamp_output
            -genv I_MPI_PIN_DOMAIN omp ./app                      | I_MPI_PIN_DOMAIN: use --bind-to
            -x OMPI_MCA_orte_default_hostfile=hosts ./app         | use -hostfile
            MPIEXEC_TIMEOUT=5 ./app                               | use --timeout
            -n 1 ./a : --mca rmaps_base_n_pernode 2 -n 1 ./b      | use -ppn
            """)
    void typedNamesAreNotSilentlyUseless(String line, String warning) {
        assertThat(user.run(line).warning()).contains(warning).hasLineCount(2);
    }

    @Test
    void passingOnAVariableThatIsObeyedIsNoMistake() {
        export("MPIEXEC_TIMEOUT=5");

        assertThat(user.run("-x MPIEXEC_TIMEOUT -genv I_MPI_PIN off ./app").warning())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"./app", "-show ./app", "up", "doctor"})
    void theWarningTravelsToAPool(String line) {
        export("I_MPI_PIN_ORDER=scatter I_MPI_PIN_CELL=core");

        byte[] sent = Codec.toBytes(Command.class, user.types(line));

        assertThat(Codec.decode(Command.class, ByteBuffer.wrap(sent)).warning())
                .endsWith("\nI_MPI_PIN_CELL, I_MPI_PIN_ORDER: use --bind-to or --cpus-per-rank");
    }

    @Test
    void faultToleranceIsRefusedByName() {
        assertThat(user.refusal("--with-ft ulfm ./app")).contains("--with-ft is not supported", "fault tolerance");
    }
}
