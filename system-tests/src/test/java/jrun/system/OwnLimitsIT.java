package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** jrun runs on a JVM, and the user does not have to know. */
class OwnLimitsIT extends ClusterTest {
    @ParameterizedTest
    @ValueSource(ints = {1_000_000, 2_500_000})
    @ColdOnly
    void aLimitOnVirtualMemoryHereAndOnANode(int kilobytes) throws IOException {
        atLogin(node1, "ulimit -v " + kilobytes);
        script(
                "rank",
                "echo $(ulimit -v) ${MALLOC_ARENA_MAX-}; exec " + build(Mpi.OPEN_MPI_4, "appnum") + " a > /dev/null");

        shell("ulimit -v " + kilobytes
                        + "; jrun -H head,node1 ./rank && jrun --keep -H node1 jrun-hello > /dev/null && jrun down")
                .run()
                .succeeded()
                .printed("" + kilobytes, "" + kilobytes);

        assertThat(dir).isDirectoryNotContaining("glob:**hs_err*");
    }

    @ParameterizedTest
    @CsvSource({"-v 500000, ulimit -v", "-d 100000, ulimit -d", "-n 32, ulimit -n", "-u 20, ulimit -u"})
    void aLimitThatIsTooLowIsNamed(String limit, String name) throws IOException {
        shell("ulimit " + limit + "; jrun -H head,node1 true")
                .run()
                .exited(125)
                .printed()
                .says(name)
                .omits("internal");
    }

    @Test
    @ColdOnly
    void theSameOnANode() throws IOException {
        atLogin(node1, "ulimit -v 500000");

        jrun("-H node1 true").run().exited(125).says("node1", "ulimit -v");
    }

    @Test
    void aLowSoftLimitOnOpenFilesIsNoObstacle() throws IOException {
        shell("ulimit -Sn 16; jrun --launcher ssh -H head,node1,node2,node3,node4 true")
                .run()
                .succeeded();
    }

    @Test
    void theWorkingDirectoryHasBeenDeleted() throws IOException {
        String gone = "mkdir gone; cd gone; rmdir ../gone; jrun -H head,node1 ";

        shell(gone + "-wdir /usr pwd").run().exited(0).printed("/usr", "/usr");
        shell(gone + "pwd").run().exited(125).says("gone does not exist");
        shell(gone + "--lost-timeout 9 pwd").run().exited(125).says("gone does not exist");
    }

    @Test
    void aSignalInTheFirstMomentsEndsItWithoutAWordFromTheJvm() throws IOException {
        Result result = shell("""
                for i in {1..60}; do
                  jrun -H node1 sleep 600 & sleep 0.0$((i / 10))$((i % 10)); kill -TERM $!; wait $!; echo $?
                done 2> >(grep -v -e 'ended by SIGTERM' -e Terminated >&2)
                """).run();

        result.succeeded().printed(eachRank(60, _ -> "143"));
    }

    @Test
    void hundredsOfThousandsOfArguments() throws IOException {
        shell("ulimit -Ss 65536; jrun -H node1 sh -c 'echo $#' sh $(seq 300000)")
                .limit(20)
                .run()
                .succeeded()
                .printed("300000");
    }

    @Test
    @ColdOnly
    void thousandsOfProgramsShareOneEnvironment() throws IOException {
        file("programs", "-n 1 true\n".repeat(2000));

        shell(
                        "for i in {1..1000}; do export V$i=$(printf %0100d $i); done; JRUN_JVM_OPTIONS=-Xmx128m jrun -H head,node1,node2 -configfile programs")
                .run()
                .succeeded();
    }
}
