package jrun.benchmark;

import java.util.List;
import java.util.stream.IntStream;
import jrun.testbed.Mpi;
import jrun.testbed.Testbed;

/** How each launcher is asked for the same job: {@code perHost} ranks on each of the first {@code hosts} nodes. */
record Launchers(int hosts, int perHost, String program) {
    static final Mpi HYDRA = Mpi.MPICH_5.isInstalled() ? Mpi.MPICH_5 : Mpi.MPICH_4;
    static final String DVM = " --dvm-uri file:dvm.uri";

    /** Agents that would start in parallel on a real cluster queue for the testbed's few processors. */
    static final String PATIENT = " --connect-timeout 150";

    int size() {
        return hosts * perHost;
    }

    Contender cold() {
        return new Contender("jrun, cold", "jrun --cold" + PATIENT + job());
    }

    Contender cold(String name, int fanout) {
        return new Contender("jrun, " + name, "jrun --cold --fanout " + fanout + PATIENT + job());
    }

    Contender resident() {
        return new Contender("jrun, resident", "jrun" + job());
    }

    Contender hydra() {
        return new Contender("Hydra", HYDRA.tool("mpiexec") + job());
    }

    Contender prun() {
        return new Contender("prun on a DVM", Mpi.OPEN_MPI_5.tool("prun") + DVM + openMpiJob());
    }

    Contender mpirun(Mpi library) {
        return new Contender("mpirun", library.tool("mpirun") + " --host " + Testbed.nodeList(hosts) + openMpiJob());
    }

    /** What the job prints if its program is {@code hostname}. */
    List<String> hostnames() {
        return IntStream.range(0, size())
                .mapToObj(rank -> "node" + (rank / perHost + 1))
                .toList();
    }

    private String job() {
        return " -hosts " + Testbed.nodeList(hosts) + " -ppn " + perHost + " -np " + size() + " " + program;
    }

    private String openMpiJob() {
        return " --map-by node --bind-to none -np " + size() + " " + program;
    }
}
