package jrun.system.comparison;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import jrun.testbed.Mpi;

/** A library's own launcher, which jrun is compared with. */
enum Peer {
    HYDRA("Hydra", Mpi.MPICH_5, "-n 2 -hosts node1,node2"),
    INTEL("Intel MPI", Mpi.INTEL_MPI, "-n 2 -ppn 1 -hosts node1,node2"),
    OMPI4("Open MPI 4", Mpi.OPEN_MPI_4, "-n 2 --host node1,node2"),
    OMPI5("Open MPI 5", Mpi.OPEN_MPI_5, "-n 2 --host node1,node2");

    final String title;
    final Mpi library;
    final String onTwoHosts;

    Peer(String title, Mpi library, String onTwoHosts) {
        this.title = title;
        this.library = library;
        this.onTwoHosts = onTwoHosts;
    }

    /** Reads {@code hydra ompi4}. */
    static List<Peer> listed(String words) {
        return Arrays.stream(words.strip().split(" +"))
                .map(word -> valueOf(word.toUpperCase(Locale.ROOT)))
                .toList();
    }

    Path launcher() {
        return library.tool("mpiexec");
    }
}
