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
    void theInfoKeysPathHostsAndHostfile() throws IOException {
        Path tools = folder("tools");
        script("tools/child", "echo $1 $PMI_RANK on $(hostname)");
        file("spare", "node4\n");
        Path parent = script("parent", """
                spawn() {
                  printf '%s\\n' mcmd=spawn nprocs=2 execname=child totspawns=1 argcnt=1 arg1=$2 info_num=2 \\
                    info_key_0=path info_val_0=$1 info_key_1=$2 info_val_1=$3 endcmd >&$PMI_FD
                  read -r reply <&$PMI_FD && [[ $reply == *rc=0 ]]
                }
                spawn $1 hosts node3,node2 && spawn $1 hostfile spare
                """);

        jrun("-H node1", parent, tools)
                .run()
                .succeeded()
                .printed("hosts 0 on node3", "hosts 1 on node2", "hostfile 0 on node4", "hostfile 1 on node4");
    }

    @Test
    void aChildsFailureIsTheJobs() throws IOException {
        jrun("-H node1,node2", build(Mpi.OPEN_MPI_4, "dynamic"), "doomed")
                .run()
                .exited(9)
                .says("spawn")
                .within(20);
    }

    /** On UCX, spawns between hosts often hang, under Hydra too. */
    private static Map<String, String> transportThatCanSpawn(Mpi library) {
        return library == Mpi.MPICH_5 ? Map.of("MPIR_CVAR_CH4_NETMOD", "ofi", "FI_PROVIDER", "tcp") : Map.of();
    }
}
