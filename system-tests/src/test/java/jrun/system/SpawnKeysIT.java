package jrun.system;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Command;
import jrun.testbed.Mpi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The placement keys of MPI_Comm_spawn are obeyed, or fail the spawn by name. */
@ColdOnly
class SpawnKeysIT extends ClusterTest {
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5", "MPICH_5"})
    void workersRunOnAddedHosts(Mpi library) throws IOException {
        file("spare", "node4 slots=2\n");

        parent(library, "node1")
                .line("place 2 add-hostfile=spare place 1 add-host=node3")
                .run()
                .exited(0)
                .printed("children on node4 node4", "children on node3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPEN_MPI_4 | npernode=1;bind_to=none | node1 node2 node3
            OPEN_MPI_4 | pernode=true            | node1 node2 node3
            OPEN_MPI_4 | ppr=2:node              | node1 node1 node2
            OPEN_MPI_4 | map_by=node             | node1 node1 node2 node3
            OPEN_MPI_5 | npernode=1;bind_to=none | node1 node2 node3
            OPEN_MPI_5 | map_by=ppr:2:node       | node1 node1 node2
            OPEN_MPI_5 | map_by=node             | node1 node2 node3 node1
            """)
    void workersAreSpreadAsAsked(Mpi library, String info, String hosts) throws IOException {
        parent(library, "node1:4,node2:4,node3:4")
                .with("place", hosts.split(" ").length, info)
                .run()
                .exited(0)
                .printed("children on " + hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPEN_MPI_4 | map_by              | ppr:1:socket
            OPEN_MPI_4 | ompi_preload_binary | true
            OPEN_MPI_5 | bind_to             | core
            OPEN_MPI_5 | add-hostfile        | missing
            MPICH_5    | arch                | sparc
            """)
    void aKeyThatCannotBeObeyedFailsTheSpawn(Mpi library, String key, String value) throws IOException {
        parent(library, "node1")
                .with("place", 1, key + "=" + value)
                .run()
                .exited(125)
                .says("spawn", "info key " + key)
                .printed();
    }

    private Command parent(Mpi library, String hosts) throws IOException {
        return jrun("-n 1 -H " + hosts, build(library, "dynamic")).env(library.environmentOnTcp());
    }
}
