package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.LocalTest;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;

/** Jobs on the launching host alone, which need neither root nor sshd. */
class LocalJobIT extends LocalTest {
    @Test
    void helloIsFoundWithoutAPath() throws IOException {
        String host = user().line("hostname -s").run().out().strip();
        String jrun = shell("command -v jrun").run().out().strip();

        Result result = user().env("PATH", "/usr/bin:/bin")
                .with(jrun)
                .line("-np 4 jrun-hello")
                .run()
                .succeeded();

        assertThat(result.lines()).hasSize(4).allMatch(line -> line.contains(host));
        for (int rank = 0; rank < 4; rank++) {
            assertThat(result.out()).containsIgnoringCase("rank " + rank);
        }
    }

    @Test
    void mpiRanksFormOneJob() throws IOException {
        Result result = jrun("-np 3", build(Mpi.MPICH_4, "allreduce")).run().exited(0);

        assertThat(result.lines()).hasSize(3).allMatch(line -> line.matches("\\d of 3 on .* sum=3 node=0,1,2"));
    }

    @Test
    void streamsStayApart() throws IOException {
        Result result = job("-np 2", "cat; echo err >&2").run("in\n").exited(0).printed("in");

        assertThat(result.err()).isEqualTo("err\nerr\n");
    }

    @Test
    void aFailedRankEndsTheJob() throws IOException {
        job("-np 3", "[ $JRUN_RANK = 2 ] && exit 9; sleep 600").run().exited(9).says("rank 2");
    }

    @Test
    void ctrlCEndsTheJob() throws IOException {
        idleJob("--grace 1", 2, "").signal("INT").finish().exited(130);
    }

    @Test
    void ranksDoNotOutliveAKilledJrun() throws IOException {
        idleJob("--grace 1", 2, "setsid -f sleep 600").signal("KILL").finish();

        assertRanksGoneWithin(5);
        // Its socket stays until the next jrun.
        jrun("-H localhost true").run().succeeded();
    }

    @Test
    void theLocalLauncherMakesEachNameANode() throws IOException {
        job("--launcher local -H a:2,b:1", "echo $JRUN_RANK $JRUN_LOCAL_RANK $JRUN_LOCAL_SIZE")
                .run()
                .succeeded()
                .printed("0 0 2", "1 1 2", "2 0 1");
    }

    @Test
    void helpFitsTwoScreensAndHasExamples() throws IOException {
        Result help = jrun("--help").run().succeeded();

        assertThat(help.lines()).hasSizeBetween(10, 100).anyMatch(line -> line.contains("jrun -n"));
        assertThat(jrun("--version").run().succeeded().out()).containsPattern("jrun \\d+\\.\\d+");
    }

    @Test
    void aTypoGetsASuggestion() throws IOException {
        jrun("--hostflie hosts true")
                .run()
                .exited(2)
                .says("hostflie", "-hostfile")
                .printed();
    }

    @Test
    void errorsInFilesGiveFileAndLine() throws IOException {
        file("machines", "# two nodes\na:2\nb slots=many\n");
        file("job.yaml", "# a job\nhots: [a]\n");

        jrun("-show -f machines true").run().exited(2).says("machines(:|,? line )3");
        jrun("--job job.yaml").run().exited(2).says("job.yaml(:|,? line )2", "hots");
    }
}
