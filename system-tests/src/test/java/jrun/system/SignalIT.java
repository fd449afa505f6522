package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.LiveProcess;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Signals sent to jrun. */
class SignalIT extends ClusterTest {
    private static final String HOSTS = "-H head,node1";

    @ParameterizedTest
    @CsvSource({"INT,130", "TERM,143", "HUP,129"})
    void anEndingSignalIsForwarded(String signal, int status) throws IOException {
        Running job = idleJob(HOSTS, 2, "trap 'echo saved; exit 0' " + signal);

        job.signal(signal).finish().exited(status).printed("ready", "ready", "saved", "saved");
    }

    @Test
    void ranksThatIgnoreItAreKilledAfterTheGrace() throws IOException {
        Result result = idleJob("--grace 1 " + HOSTS, 2, "trap '' INT TERM")
                .signal("INT")
                .finish()
                .exited(130)
                .within(15);

        assertThat(result.seconds()).isGreaterThan(0.5);
    }

    @Test
    void aSecondCtrlCKillsAtOnce() throws IOException {
        Running job = idleJob("--grace 300 " + HOSTS, 2, "trap 'echo ignored' INT");

        job.signal("INT")
                .awaitOut("ignored", 2)
                .signal("INT")
                .finish()
                .exited(130)
                .within(15);
    }

    @Test
    void userSignalsReachTheRanksAndEndNothing() throws IOException {
        Running job = idleJob(
                HOSTS,
                2,
                "trap 'echo one' USR1; trap 'echo two' USR2; trap 'exit 0' TERM; sleep() { command sleep 0.1; } 2>/dev/null");

        job.signal("USR1").awaitOut("one", 2).signal("USR2").awaitOut("two", 2);

        job.signal("TERM").finish().exited(143);
    }

    @Test
    void signalsThatOnlyTheRanksKnowTheMeaningOfArePassedOn() throws IOException {
        List<String> signals = List.of("ALRM", "XCPU", "URG", "QUIT", "ABRT", "PWR");
        Running job = idleJob(
                HOSTS,
                2,
                "for s in " + String.join(" ", signals) + "; do trap \"echo got$s\" $s; done;"
                        + " sleep() { command sleep 0.1; } 2>/dev/null; exec 2>/dev/null; ulimit -c 0");

        for (String signal : signals) {
            job.signal(signal).awaitOut("got" + signal, 2);
        }

        job.signal("TERM").finish().exited(143);
    }

    @Test
    void nohupIsObeyed() throws IOException {
        Running job = shell("exec nohup jrun -H node1 sh -c 'echo ready; sleep 1.5; echo done'")
                .start()
                .awaitOut("ready");

        job.signal("HUP").finish().exited(0).printed("ready", "done");
    }

    @Test
    void ctrlCAtAnyMomentOfTheLaunch() throws Exception {
        for (int milliseconds : new int[] {0, 20, 50, 100, 150, 250, 400}) {
            Running job = shell("echo launching; exec jrun -H head,node1,node2 sleep 600")
                    .start()
                    .awaitOut("launching");
            Thread.sleep(milliseconds);

            job.signal("INT").finish().exited(130).within(15);

            assertRanksGoneWithin(5);
        }
    }

    @Test
    @ColdOnly
    void ctrlCWhileALoginHangs() throws IOException {
        node2.firewall("tcp dport 22 drop");
        Running job = jrun("--connect-timeout 300 -H node1,node2 true").start();
        await("node1's agent starts", () -> node1.processes().stream().anyMatch(LiveProcess::isJvm));

        job.signal("INT").finish().exited(130).within(15);
    }

    @Test
    void ctrlCWhileNobodyReadsTheOutput() throws IOException {
        Running job = shell("mkfifo pipe; exec 9<> pipe; exec jrun --grace 1 -H node1 yes > pipe")
                .start();
        await("the pipe fills", () -> ranks().size() == 1 && ranks().getFirst().bytesWritten() > 100_000);

        job.signal("INT").finish().exited(130).within(15);
    }
}
