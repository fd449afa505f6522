package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.LiveProcess;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** jrun ends when it is told to, even if its output goes nowhere. */
class BlockedOutputIT extends ClusterTest {
    @Test
    void aFileOfTheOutputFolderCannotBeOpened() throws IOException {
        shell("mkdir logs; mkfifo logs/rank.0.stdout; jrun --timeout 1 --grace 0 --output-dir logs -H node1 true")
                .limit(20)
                .run()
                .exited(124)
                .says("logs.*blocked");
    }

    @Test
    void aWriteInTheOutputFolderBlocks() throws IOException {
        shell("mkdir logs; mkfifo logs/rank.0.stdout; exec 9<> logs/rank.0.stdout;"
                        + " exec jrun --grace 0 --output-dir logs -H node1 sh -c 'seq 50000; touch written'")
                .limit(20)
                .start()
                .awaitFile(dir.resolve("written"))
                .signal("TERM")
                .finish()
                .exited(143)
                .says("bytes.*lost.*logs");
    }

    @Test
    void theTimeLimitHoldsWhileNobodyReadsEitherStream() throws IOException {
        shell("mkfifo pipe; exec 9<> pipe; jrun --timeout 1 --grace 0 -H node1 yes &> pipe")
                .limit(30)
                .run()
                .exited(124);
    }

    @Test
    void aFullDiskEndsTheJobAtOnce() throws IOException {
        shell("jrun -H node1 sh -c 'echo result; sleep 600' > /dev/full")
                .limit(20)
                .run()
                .exited(125)
                .says("space");
    }

    @Test
    void theLogIsBoundedWhileNobodyReadsIt() throws IOException {
        script(
                "chatter",
                "key=$(printf %0250d 0); yes \"cmd=get key=$key\" | head -40000 >&$PMI_FD &"
                        + " head -40000 <&$PMI_FD > /dev/null; touch done");

        Result result = shell("jrun --verbose -H node1 ./chatter 2>&1 | { " + gate("done") + "; grep -c 'cmd=get '; } ")
                .run();

        assertThat(Integer.parseInt(result.out().strip())).isBetween(1000, 39_000);
    }

    @ParameterizedTest
    @ColdOnly
    @CsvSource({"--timeout 3, CONT, 124", "--grace 300, INT, 130"})
    void thePoolsCoordinatorIsStopped(String option, String signal, int status) throws IOException {
        jrun("up -H node1").run().succeeded();
        LiveProcess coordinator = head.agent();
        Running job = idleJob(option, 1, "");

        coordinator.signal("STOP");
        Result result = job.signal(signal).finish();
        coordinator.signal("CONT");

        result.exited(status)
                .says("coordinator \\(pid " + coordinator.pid(), "could not be ended")
                .within(20);
        assertRanksGoneWithin(10);
        jrun("down").run().succeeded();
    }
}
