package jrun.pmi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import jrun.protocol.PmiMessage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class Pmi2Test {
    static final String INIT = "cmd=init pmi_version=2 pmi_subversion=0\n";

    private final SimulatedLaunch job = new SimulatedLaunch(0, 0, 1);

    static String framed(String message) {
        return "%6d%s".formatted(message.length(), message);
    }

    @BeforeEach
    void init() {
        for (int rank = 0; rank < 3; rank++) {
            assertThat(job.send(rank, INIT)).contains("pmi_version=2");
        }
    }

    @Test
    void semicolonsSurviveAndTheLengthMayBePaddedOnTheRight() {
        job.send(0, "31    cmd=kvs-put;key=k;value=a;;b;;;");
        for (int rank = 0; rank < 3; rank++) {
            job.send(rank, framed("cmd=kvs-fence;"));
        }
        assertThat(job.send(2, framed("cmd=kvs-get;jobid=job;srcid=-1;key=k;")))
                .isEqualTo(framed("cmd=kvs-get-response;found=TRUE;value=a;;b;;;rc=0;"));
    }

    @Test
    void aThreadWaitsForANodeAttributeThatOtherNodesNeverSee() {
        assertThat(job.send(1, framed("cmd=info-getnodeattr;thrid=7;key=k;wait=TRUE;")))
                .isEmpty();
        job.send(0, framed("cmd=info-putnodeattr;key=k;value=v;"));
        assertThat(job.send(1, "")).isEqualTo(framed("cmd=info-getnodeattr-response;thrid=7;found=TRUE;value=v;rc=0;"));
        assertThat(job.send(2, framed("cmd=info-getnodeattr;key=k;wait=FALSE;")))
                .contains("found=FALSE");
    }

    @Test
    void aSpawnRepeatsItsFieldsForEachProgram() {
        job.send(
                0,
                framed("cmd=spawn;ncmds=2;preputcount=1;ppkey0=P;ppval0=q;"
                        + "subcmd=a;maxprocs=2;argc=1;argv0=x;infokeycount=1;infokey0=host;infoval0=h;"
                        + "subcmd=b;maxprocs=1;argc=0;"));
        assertThat(job.spawns.getFirst().parent().preput()).isEqualTo(Map.of("P", "q"));
        assertThat(job.spawns.getFirst().programs())
                .containsExactly(
                        new PmiMessage.Executable(List.of("a", "x"), 2, Map.of("host", "h"), Map.of()),
                        new PmiMessage.Executable(List.of("b"), 1, Map.of(), Map.of()));
    }

    @Test
    void aRankMayStartAgainAfterFinalizing() {
        assertThat(job.send(2, framed("cmd=finalize;") + INIT + framed("cmd=fullinit;")))
                .contains("finalize-response", "response_to_init", "rank=2;size=3;");
    }

    @Test
    void anOverlongMessageIsRefusedBeforeItArrives() {
        job.send(0, "999999");
        assertThat(job.failures).singleElement().asString().contains("limit");
    }
}
