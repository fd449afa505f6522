package jrun.system;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Mpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MPI_Comm_spawn and published names. */
class SpawnIT extends ClusterTest {
    @ParameterizedTest
    @EnumSource(names = "MPICH_4", mode = EnumSource.Mode.EXCLUDE)
    void spawnAndNames(Mpi library) throws IOException {
        Path elsewhere = folder("else where");

        jrun("-H node1,node2 -usize 7", build(library, "dynamic"), "universe", "names", "multiple")
                .with("spawn", "node2", elsewhere)
                .env(library.environment())
                .env(transportThatCanSpawn(library))
                .run()
                .exited(0)
                .printed(
                        "universe: 7",
                        "names: found, then gone",
                        "child 0 of 2 app 0 [first] got 42",
                        "child 1 of 2 app 1 [two words;a=b] got 42",
                        "multiple: children sum to 3",
                        "child 0 of 2 on node2 in " + elsewhere + " got 42",
                        "child 1 of 2 on node2 in " + elsewhere + " got 42",
                        "spawn: children sum to 3");
    }

    /** Debian's MPICH cannot spawn under any launcher. */
    @Test
    void namesInDebiansMpich() throws IOException {
        jrun("-H node1,node2 -usize 7", build(Mpi.MPICH_4, "dynamic"), "universe", "names")
                .run()
                .exited(0)
                .printed("universe: 7", "names: found, then gone");
    }

    @Test
    void aChildsFailureIsTheJobs() throws IOException {
        jrun("-H node1,node2", build(Mpi.OPEN_MPI_4, "dynamic"), "doomed")
                .run()
                .exited(9)
                .says("spawn")
                .within(20);
    }

    /** On UCX, spawns between hosts hang under these libraries' own launchers too. */
    private static Map<String, String> transportThatCanSpawn(Mpi library) {
        return library == Mpi.MPICH_5 ? Map.of("MPIR_CVAR_CH4_NETMOD", "ofi", "FI_PROVIDER", "tcp") : Map.of();
    }
}
