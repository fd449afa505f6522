package jrun.model.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.launcher.simulation.Jobs;
import jrun.model.hosts.HostList;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.PmiMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A personality of ompi is Open MPI 4, ompi5 is version 5, and none is a library that speaks PMI-1. */
class SpawnPlacerTest {
    private JobRequest job;
    private SpawnPlacer placer;

    SpawnPlacerTest() {
        launch("-H a:2,b:2,c:2 -n 1");
    }

    private void launch(String options) {
        job = Jobs.parse(options + " ./app").job();
        placer = new SpawnPlacer(job, Map.of("PATH", "/bin"));
    }

    private SpawnPlacer.Placement spawn(int count, String pairs) {
        var info = new HashMap<String, String>();
        for (String pair : pairs.split(" +")) {
            info.put(pair.split("=", 2)[0], pair.split("=", 2)[1]);
        }
        var program = new PmiMessage.Executable(List.of("./child"), count, info, Map.of());
        var request = new SpawnRequest(0, 0, 0, List.of(program), null);
        var files = new HashMap<String, SpawnPlacer.Hostfile>();
        for (String file : SpawnPlacer.hostfilesOf(request, job.programs().getFirst())) {
            // A hostfile holds the hosts that its name lists.
            var hosts = new HostList(file);
            try {
                hosts.addItems(file.substring(file.lastIndexOf('/') + 1), Map.of());
                files.put(file, new SpawnPlacer.Hostfile(hosts.slots(), null));
            } catch (UsageException mistake) {
                files.put(file, new SpawnPlacer.Hostfile(List.of(), mistake));
            }
        }
        return placer.place(request, job.programs().getFirst(), Map.of(), files);
    }

    private String hosts(int count, String pairs) {
        return spawn(count, pairs).ranks().stream()
                .map(rank -> rank.slot().host().name())
                .collect(Collectors.joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            colour=red                                   | a b b c c a
            host=c,b                                     | c b c
            hostfile=c:2,d                               | c c d
            add-host=d                                   | d d
            npernode=1                                   | a b c
            soft=1,2:8:2 bind_to=none                    | a b b c
            personality=ompi                             | a b b
            personality=ompi host=c,b                    | b b c
            personality=ompi5 host=c,b                   | c c b
            personality=ompi5 host=c:1,d                 | c c d
            personality=ompi hostfile=c:2,b:2            | b b c
            personality=ompi5 hostfile=c:2,b:2           | c c b
            personality=ompi add-hostfile=d:2            | d d
            personality=ompi5 add-hostfile=d:2           | a b b c c d d
            personality=ompi5 add-host=d:2 host=d        | d d
            personality=ompi ppr=1:n                     | a b c
            personality=ompi5 map_by=PPR:2:NODE          | a b b c
            personality=ompi5 map_by=ppr:2:node          | a a b b c c
            personality=ompi map_by=node                 | a b b c
            personality=ompi map_by=node rank_by=node    | a b c b
            personality=ompi5 map_by=node                | a b c b
            personality=ompi5 map_by=slot:OVERSUBSCRIBE  | a b b c
            personality=ompi5 ompi_preload_binary=false  | a
            """)
    void ranksGoWhereTheLibrarysLauncherPutsThem(String info, String expected) {
        assertThat(hosts(expected.split(" ").length, info)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            map_by=socket
            map_by=slot:PE=2
            map_by=ppr:1:socket
            map_by=ppr
            ppr=2:core
            npernode=0
            npernode=1
            rank_by=core:span
            bind_to=core
            mapper=seq
            arch=sparc
            file=plan
            soft=1:3
            ompi_preload_binary=true
            ompi_preload_files=mesh
            add-host=d:0
            add-hostfile=d:x:y:z
            """)
    void aKeyThatCannotBeObeyedFailsByName(String info) {
        assertThatThrownBy(() -> spawn(4, info))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(info.split("=")[0]);
    }

    @Test
    void addedHostsServeLaterSpawnsBeforeTheParentsDoes() {
        launch("-H a");

        assertThat(hosts(2, "personality=ompi5 add-host=d:2")).isEqualTo("d d");
        assertThat(hosts(2, "personality=ompi5")).isEqualTo("d d");
    }

    @Test
    void spawnsIntoAFullJobTakeTurns() {
        launch("-H a,b");

        assertThat(List.of(hosts(1, "personality=ompi"), hosts(1, "personality=ompi")))
                .containsExactly("a", "b");
    }

    @Test
    void childrenOfABoundJobCanAskOnlyForItsBinding() {
        launch("-H a --bind-to core");

        assertThat(hosts(1, "bind_to=core")).isEqualTo("a");
        assertThatThrownBy(() -> spawn(1, "bind_to=none")).hasMessageContaining("--bind-to core");
    }

    @Test
    void aPrefixGoesInFrontOfTheSearchPaths() {
        assertThat(spawn(1, "ompi_prefix=/opt").programs().getFirst().variables())
                .isEqualTo(Map.of("PATH", "/opt/bin:/bin", "LD_LIBRARY_PATH", "/opt/lib"));
    }
}
