package jrun.launcher.config;

import static jrun.launcher.config.Meaning.NOTHING;
import static jrun.launcher.config.Meaning.isOff;
import static jrun.launcher.config.Meaning.noEffectUnless;

import java.util.List;
import java.util.Map;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.launcher.config.Meaning.NoEffect;

/** The variables of MPICH's Hydra, Intel MPI's Hydra and MVAPICH's mpirun_rsh, which share many names. */
final class HydraVariables {
    /** A variable that starts with one of these is a launcher's, unless {@link #NOT_STEERING} has it. */
    private static final List<String> FAMILIES = List.of(
            "HYDRA_",
            "MPIEXEC_",
            "I_MPI_HYDRA_",
            "I_MPI_JOB_",
            "I_MPI_MPIEXEC_",
            "I_MPI_GTOOL",
            "I_MPI_YARN",
            "MV2_MPIRUN_",
            "MVP_MPIRUN_",
            "MV2_CKPT_",
            "MVP_CKPT_");

    private static final List<String> NOT_STEERING = List.of(
            // Hydra sets these for its proxies and ranks.
            "HYDRA_BSTRAP_",
            "HYDRA_USER_PROVIDED_BINDING",
            "I_MPI_HYDRA_UUID",
            "I_MPI_PIN_INFO",
            "I_MPI_PIN_MAP",
            "I_MPI_PIN_UNIT",
            "I_MPI_PIN_AFFINITY_LIST",
            "I_MPI_PIN_CPUBIND_INFO",
            // Intel's library reads these.
            "I_MPI_HYDRA_TOPOLIB",
            "I_MPI_JOB_FAST_STARTUP",
            "I_MPI_JOB_IDLE_TIMEOUT",
            "I_MPI_PIN_SHOW_REAL_MASK",
            "I_MPI_PIN_UNFOLD_MASK",
            // These belong to the Python framework that is also called Hydra, and to CMake's FindMPI.
            "HYDRA_FULL_ERROR",
            "HYDRA_MAIN_MODULE",
            "MPIEXEC_EXECUTABLE",
            "MPIEXEC_NUMPROC_FLAG",
            "MPIEXEC_MAX_NUMPROCS",
            "MPIEXEC_PREFLAGS",
            "MPIEXEC_POSTFLAGS");

    private HydraVariables() {}

    /** Hydra takes its own ports from the range that the library in the ranks uses too. */
    static boolean isLibrarysPortRange(String name) {
        return switch (name) {
            case "MPIR_CVAR_CH3_PORT_RANGE", "MPIR_CVAR_PORT_RANGE", "MPIR_CVAR_PORTRANGE" -> true;
            case "MPIR_PARAM_CH3_PORT_RANGE", "MPIR_PARAM_PORT_RANGE", "MPIR_PARAM_PORTRANGE" -> true;
            case "MPICH_CH3_PORT_RANGE", "MPICH_PORT_RANGE", "MPICH_PORTRANGE" -> true;
            default -> false;
        };
    }

    static Meaning meaning(String name, String value, Map<String, String> environment) {
        return switch (name) {
            case "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE" -> Meaning.of(Option.HOSTFILE, value);
            case "HYDRA_PPN", "I_MPI_PERHOST" -> Meaning.of(Option.PPN, value);
            case "HYDRA_BINDING" -> Meaning.of(Option.BIND_TO, value);
            case "HYDRA_IFACE", "I_MPI_HYDRA_IFACE" -> Meaning.of(Option.IFACE, value);
            case "MPIEXEC_PORT_RANGE", "MPIEXEC_PORTRANGE", "I_MPI_PORT_RANGE" -> ports(value);
            case "MPIEXEC_TIMEOUT", "I_MPI_JOB_TIMEOUT", "I_MPI_MPIEXEC_TIMEOUT" -> Meaning.of(Option.TIMEOUT, value);
            case "MV2_MPIRUN_TIMEOUT", "MVP_MPIRUN_TIMEOUT", "I_MPI_JOB_STARTUP_TIMEOUT" ->
                value.equals("0") || value.equals("-1") ? NOTHING : Meaning.of(Option.CONNECT_TIMEOUT, value);
            case "MV2_UNIVERSE_SIZE", "MVP_UNIVERSE_SIZE", "MPIEXEC_UNIVERSE_SIZE" -> Meaning.of(Option.USIZE, value);

            // In a Slurm job jrun starts a step, and elsewhere it logs in.
            case "HYDRA_BOOTSTRAP", "HYDRA_LAUNCHER", "I_MPI_HYDRA_BOOTSTRAP" ->
                noEffectUnless(
                        value.equals("slurm") || (value.equals("ssh") && Scheduler.SLURM.jobId(environment) == null),
                        "use --launcher");
            case "HYDRA_BOOTSTRAP_EXEC", "HYDRA_LAUNCHER_EXEC", "I_MPI_HYDRA_BOOTSTRAP_EXEC" ->
                noEffectUnless(Meaning.isSsh(value) || value.endsWith("srun"), "use --ssh-command");
            case "HYDRA_LAUNCHER_EXTRA_ARGS", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS" ->
                noEffectUnless(value.equals("--external-launcher"), "use --ssh-option");
            case "HYDRA_RMK", "I_MPI_HYDRA_RMK" -> noEffectUnless(Meaning.isScheduler(value), "use -hostfile");
            case "HYDRA_ENV", "I_MPI_HYDRA_ENV" -> noEffectUnless(value.equals("all"), "use -envlist or -envnone");
            case "HYDRA_MAPPING", "HYDRA_MEMBIND" -> noEffectUnless(value.equals("none"), OtherLaunchers.USE_BINDING);
            case "HYDRA_CONFIG_FILE" -> new NoEffect("put the options in ~/.config/jrun/config.yaml");
            case "HYDRA_DEBUG", "I_MPI_HYDRA_DEBUG" -> noEffectUnless(isOff(value), "use --verbose");
            case "I_MPI_HYDRA_HOSTS_GROUP" -> new NoEffect("use -hosts");
            case "I_MPI_FAULT_CONTINUE", "I_MPI_FAULT_NODE_CONTINUE" ->
                noEffectUnless(isOff(value), "use --keep-going");
            case "I_MPI_JOB_SIGNAL_PROPAGATION" -> noEffectUnless(!isOff(value), "");
            case "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT" -> NOTHING; // It only decides whether I_MPI_PERHOST counts.
            case "I_MPI_PIN" -> noEffectUnless(isOff(value), OtherLaunchers.USE_BINDING);
            case "I_MPI_PIN_RESPECT_CPUSET" -> noEffectUnless(!isOff(value), OtherLaunchers.USE_BINDING);
            case "I_MPI_PIN_DOM" -> NOTHING; // Hydra sets it for ranks.
            case "I_MPI_HYDRA_BRANCH_COUNT", "MV2_FASTSSH_THRESHOLD", "MVP_FASTSSH_THRESHOLD" ->
                new NoEffect("use --fanout");
            case "MV2_MT_DEGREE", "MVP_MT_DEGREE", "MV2_NPROCS_THRESHOLD", "MVP_NPROCS_THRESHOLD" ->
                new NoEffect("use --fanout");
            default -> byFamily(name, value);
        };
    }

    private static Meaning byFamily(String name, String value) {
        if (isLibrarysPortRange(name)) {
            return ports(value);
        } else if (OtherLaunchers.startsWithAny(name, NOT_STEERING)) {
            return NOTHING;
        } else if (name.startsWith("I_MPI_PIN_")) {
            // Intel's launcher works out the pinning, and the library alone does none. A 0 here is a processor.
            return new NoEffect(OtherLaunchers.USE_BINDING);
        }
        return noEffectUnless(!OtherLaunchers.startsWithAny(name, FAMILIES) || isOff(value), "");
    }

    private static Meaning ports(String range) {
        return range.equals("0:0") ? NOTHING : Meaning.of(Option.PORT, range.replace(':', '-'));
    }
}
