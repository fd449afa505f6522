package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Mpi;
import jrun.testbed.Programs;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rank that cannot start, or ends badly. Its peers would wait for ever, so ending at all is part of each test. */
class RankFailureIT extends ClusterTest {
    private static final String NODES = "-H node1,node2,node3";

    @Test
    void theProgramIsMissingOnSomeHosts() throws IOException {
        Path tools = folder("tools");
        script("tools/app", "touch started");
        node2.hide(tools);
        node3.hide(tools);

        notStarted(jrun(NODES + " tools/app").run().exited(127).says("tools/app", "node\\[2[-,]3]"));
    }

    @Test
    void theProgramIsNotExecutableOnOneHost() throws IOException {
        node2.mount(file("plain", ""), script("app", "touch started"));

        notStarted(jrun(NODES + " ./app").run().exited(126).says("app", "node2", "executable|permission"));
    }

    @Test
    void theDirectoryIsMissingOnOneHost() throws IOException {
        folder("scratch");
        Path run = folder("scratch/run");
        node3.hide(run.getParent());

        notStarted(
                jrun(NODES + " touch ../../started").in(run).run().exited(125).says("scratch/run", "node3"));
    }

    @Test
    void aSharedLibraryIsMissingOnOneHost() throws IOException {
        Path lib = folder("lib");
        file("solve.c", "int solve(void) { return 0; }");
        file("app.c", "int solve(void); int main(void) { return solve(); }");
        shell("gcc -shared -fPIC -o lib/libsolve.so solve.c && gcc -o app app.c -Llib -lsolve -Wl,-rpath,$PWD/lib")
                .run()
                .succeeded();
        node2.hide(lib);

        jrun("--output-dir logs " + NODES + " ./app")
                .run()
                .exited(127)
                .says("rank 1", "node2", "libsolve.so: cannot open shared object");
    }

    @ParameterizedTest
    @CsvSource({
        "exit-3-before-init, 3, 3",
        "exit-0-before-init, 125, barrier|MPI_Init",
        "segfault, 139, SIGSEGV",
        "abort-7, 7, abort"
    })
    void anMpiRankFails(String fault, int status, String cause) throws IOException {
        Result result = jrun(NODES, build(Mpi.MPICH_4, "misbehave"), 1, fault).run();

        result.exited(status)
                .says("rank 1.*node2", cause)
                .omits("jrun: rank [02]")
                .within(20);
    }

    @Test
    void anAbortCodeThatWouldWrapToZero() throws IOException {
        Result result = jrun(NODES, build(Mpi.MPICH_4, "misbehave"), 1, "abort-256")
                .run()
                .says("rank 1", "256");

        assertThat(result.status()).isNotZero();
    }

    @Test
    void aRankLeavesWithoutFinalizing() throws IOException {
        Running job = jrun("-H node1:2", build(Mpi.MPICH_4, "misbehave"), 1, "exit-0-after-init")
                .start();

        // The other rank spins inside MPI, which only its stack shows.
        job.awaitErr("rank 1").finish().exited(125).says("rank 1.*node1.*without calling MPI_Finalize", "rank 0.*wait");
    }

    @Test
    void nothingIsClaimedAboutMpiInit() throws IOException {
        jrun("-H node1:2", build(Mpi.MPICH_5, "misbehave"), 1, "exit-7-after-init")
                .run()
                .exited(7)
                .omits("in MPI_Init");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node1:4", "node1:2,node2,node3"})
    void theRankWhoseSocketsClosedFirstIsBlamed(String hosts) throws IOException {
        jrun("-H " + hosts, Programs.build(testbed, "dropout"), dir)
                .run()
                .exited(7)
                .says("rank 2")
                .omits("rank [013]");
    }

    @Test
    void whatEndsAJobThatKeptGoingIsSaid() throws IOException {
        String firstFails = "[ $JRUN_RANK = 0 ] && exit 3; sleep 600";
        job("--keep-going --timeout 2 " + NODES, firstFails).run().exited(3).says("rank 0.*status 3", "time limit");

        Running job = job("--keep-going " + NODES, firstFails).start();
        await(
                "the others run on",
                () -> node1.processes().stream().noneMatch(ranks()::contains) && ranks().size() >= 2);
        spoilPool();
        LockSupport.parkNanos(1_500_000_000);
        node3.agent().kill();
        job.finish().exited(3).says("rank 0.*status 3", "lost node3");
    }

    @Test
    void aCorrectProgramThatOmitsPmisFinalize() throws IOException {
        jrun(NODES, build(Mpi.MPICH_5, "misbehave"), 1, "quick-exit").run().succeeded();
    }

    @Test
    void programsWithoutPmiEndAtDifferentTimes() throws IOException {
        job(NODES, "sleep 0.$((JRUN_RANK * 4)); echo done").run().succeeded().printed("done", "done", "done");
    }

    @Test
    void aRankIsKilledAsForLackOfMemory() throws IOException {
        job(NODES, "[ $JRUN_RANK = 2 ] && kill -KILL $$; sleep 600")
                .run()
                .exited(137)
                .says("rank 2", "node3", "SIGKILL", "memory");
    }

    @Test
    void theFirstFailureIsReportedOnceAndAlone() throws IOException {
        // The others fail as soon as rank 2's end of the pipe closes, as they would on a broken connection.
        shell("mkfifo peer").run().succeeded();
        Result result = job(NODES, """
                if [ $JRUN_RANK = 2 ]; then exec 9> peer; sleep 0.5; exit 5; fi
                cat peer; sleep 0.1; exit 1
                """).run();

        result.exited(5).says("rank 2", "node3").omits("rank [01]", "node[12]");
        assertThat(result.err().lines()).hasSizeLessThan(10);
    }

    @Test
    void anExitCodeIsNotTakenForASignal() throws IOException {
        job("-H node1", "exit 139").run().exited(139).says("rank 0", "139").omits("killed by");
    }

    @Test
    void lastWordsThatScrolledAwayAreRepeated() throws IOException {
        Result result = job("-H node1,node2", """
                if [ $JRUN_RANK = 1 ]; then echo 'bad mesh' >&2; until [ -e loud ]; do sleep 0.05; done; exit 4; fi
                sleep 0.5; seq 1000 >&2; sleep 0.2; touch loud; sleep 600
                """).run().exited(4);

        assertThat(result.err().lines().toList().reversed().subList(0, 15)).anyMatch(line -> line.contains("bad mesh"));
    }

    @Test
    void keepGoingLetsTheOthersFinish() throws IOException {
        job("--keep-going " + NODES, "[ $JRUN_RANK = 0 ] && exit 6; sleep 0.5; echo done")
                .run()
                .exited(6)
                .says("rank 0")
                .printed("done", "done");
    }

    private void notStarted(Result result) {
        result.omits("node1");
        assertThat(dir.resolve("started")).doesNotExist();
    }
}
