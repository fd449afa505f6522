package jrun.agent.pmi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.pmi.pmix.JobDescription;
import jrun.pmi.pmix.PmixServer;
import jrun.protocol.JobSpec;

/** The variables from which an MPI library learns that it has a launcher. */
final class RankVariables {
    /** Prefixes of what an outer launcher may have set. Variables that only tune a library are the user's, and stay. */
    private static final List<String> STALE = List.of(
            "PMI_FD",
            "PMI_PORT",
            "PMI_ID",
            "PMI_JOBID",
            "PMI_KVSNAME",
            "PMI_SPAWNED",
            // These make Intel MPI load another launcher's PMI client. Its own mpirun ignores them too.
            "I_MPI_PMI_LIBRARY",
            "I_MPI_PMI2",
            "PMIX_ID",
            "PMIX_SERVER_",
            "PMIX_SYSTEM_TMPDIR",
            "PMIX_DSTORE_",
            "PMIX_BFROP_BUFFER_TYPE",
            "PMIX_PTL_MODULE",
            "PMIX_VERSION",
            "OMPI_MCA_ess",
            "OMPI_MCA_orte_ess_",
            "OMPI_MCA_orte_launch",
            "OMPI_MCA_orte_hnp_uri",
            "OMPI_MCA_orte_local_daemon_uri",
            "OMPI_MCA_orte_app_num",
            "OMPI_MCA_orte_jobfam_session_dir",
            "OMPI_MCA_orte_top_session_dir",
            "OMPI_APP_CTX_NUM_PROCS",
            "OMPI_NUM_APP_CTX",
            "OMPI_FIRST_RANKS",
            "OMPI_UNIVERSE_SIZE");

    /** Each version of the PMIx client reads the newest of these that it knows. */
    private static final List<String> URI_VERSIONS = List.of("41", "4", "3", "21", "2");

    private final JobSpec spec;
    private final String nodeName;
    private final Map<Integer, Integer> localRanks = new HashMap<>();
    private final Map<String, String> defaults = new HashMap<>();

    RankVariables(JobSpec spec) {
        this.spec = spec;
        nodeName = JobDescription.nodeName(spec.layout(), spec.node());
        for (JobSpec.Rank rank : spec.ranks()) {
            localRanks.put(rank.rank(), localRanks.size());
        }
        if (JobDescription.isOversubscribed(spec)) {
            defaults.put("OMPI_MCA_mpi_oversubscribe", "1");
        }
    }

    /** Open MPI 4 names its files after the real host, so nodes that share a machine would map each other's. */
    void keepSharedMemoryIn(String directory) {
        for (String component : List.of("btl_vader", "osc_sm", "osc_rdma")) {
            defaults.put("OMPI_MCA_" + component + "_backing_directory", directory);
        }
    }

    void setCommon(int rank, Map<String, String> environment) {
        environment.keySet().removeIf(RankVariables::isStale);
        String size = Integer.toString(spec.layout().size());
        String localRank = String.valueOf(localRanks.get(rank));
        environment.put("PMI_RANK", Integer.toString(rank));
        environment.put("PMI_SIZE", size);
        environment.put("OMPI_COMM_WORLD_RANK", Integer.toString(rank));
        environment.put("OMPI_COMM_WORLD_SIZE", size);
        environment.put("OMPI_COMM_WORLD_LOCAL_RANK", localRank);
        environment.put("OMPI_COMM_WORLD_NODE_RANK", localRank);
        environment.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(localRanks.size()));
        if (spec.parent() != null) {
            environment.put("PMI_SPAWNED", "1");
        } else {
            environment.remove("OMPI_PARENT_PORT");
        }
        // An MPICH that is offered PMIx must be told what to use. One built without PMI-1 overrules the "1".
        switch (spec.settings().pmi().protocol()) {
            case AUTO -> environment.putIfAbsent("MPIR_CVAR_PMI_VERSION", "1");
            case PMI1 -> environment.put("MPIR_CVAR_PMI_VERSION", "1");
            case PMI2 -> environment.put("MPIR_CVAR_PMI_VERSION", "2");
            case PMIX -> environment.put("MPIR_CVAR_PMI_VERSION", "x");
        }
    }

    /** What {@code PMIx_server_setup_fork} would set, had libpmix been started before a rank asked for it. */
    void setPmix(int rank, int port, Map<String, String> environment) {
        String uri = PmixServer.nameFor(spec) + "." + spec.node() + ";tcp4://127.0.0.1:" + port;
        for (String version : URI_VERSIONS) {
            environment.put("PMIX_SERVER_URI" + version, uri);
        }
        environment.put("PMIX_NAMESPACE", spec.name());
        environment.put("PMIX_RANK", Integer.toString(rank));
        environment.put("PMIX_HOSTNAME", nodeName);
        environment.put("PMIX_SECURITY_MODE", "native");
        environment.put("PMIX_GDS_MODULE", "hash");
        // Left to itself, Open MPI 4 decides that it has no launcher unless it sees mpirun, or takes Slurm's PMI.
        environment.put("OMPI_MCA_schizo", "ompi");
        environment.put("OMPI_MCA_pmix", "^s1,s2,cray,flux,isolated");
        defaults.forEach(environment::putIfAbsent);
    }

    private static boolean isStale(String name) {
        if (name.equals("I_MPI_PMI")) {
            return true;
        } else if (name.contains("PMI") || (name.startsWith("OMPI_") && !name.endsWith("_stream_buffering"))) {
            for (String prefix : STALE) {
                if (name.startsWith(prefix)) {
                    return true;
                }
            }
        }
        return false;
    }
}
