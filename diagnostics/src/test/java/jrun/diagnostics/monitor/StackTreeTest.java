package jrun.diagnostics.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import jrun.diagnostics.format.Colours;
import jrun.model.lifecycle.RankView;
import jrun.protocol.Phase;
import jrun.protocol.RankStack;
import org.junit.jupiter.api.Test;

class StackTreeTest {
    @Test
    void theOddRankStandsOutAmongAThousand() {
        var stacks = new LinkedHashMap<RankView, RankStack>();
        for (int rank = 0; rank < 1000; rank++) {
            stacks.put(
                    StallTest.rank(rank, rank / 10, Phase.PAST_BARRIER, 1, false),
                    new RankStack(
                            rank == 0 ? List.of("main", "load", "read\033") : List.of("main", "PMPI_Barrier"), ""));
        }
        assertThat(StackTree.render(stacks, Colours.NONE)).isEqualTo("""
                ranks 0-999 (node[0-99])
                  main
                  ranks 1-999 (node[0-99])
                    PMPI_Barrier
                  rank 0 (node0, pid 100)
                    load
                    read?
                """);
    }

    @Test
    void knowsMpiInitByItsManyNames() {
        Predicate<String> isInit = frame -> StackTree.isInMpiInit(new RankStack(List.of("main", frame), ""));
        assertThat(List.of(
                        "MPI_Init",
                        "PMPI_Init_thread",
                        "mpi_init_",
                        "mpi_init_f08_",
                        "MPII_Init_thread",
                        "PMPI_Session_init"))
                .allMatch(isInit);
        assertThat(List.of("PMPI_Initialized", "MPI_Send_init", "my_mpi_init", "MPI_Init_my_grid"))
                .noneMatch(isInit);
    }
}
