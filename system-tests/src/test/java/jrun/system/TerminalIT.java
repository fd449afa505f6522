package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.testbed.LiveProcess;
import jrun.testbed.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** jrun under an interactive shell with job control. The typed lines never spell the text that is waited for. */
class TerminalIT extends ClusterTest {
    private static final String CTRL_C = "\003";
    private static final String CTRL_D = "\004";
    private static final String CTRL_Z = "\032";

    private Running terminal;

    @BeforeEach
    void openTerminal() throws IOException {
        terminal = user().with("env", "PS1=prompt> ")
                .line("bash --norc --noediting -i")
                .onTerminal()
                .start()
                .awaitOut("prompt> ");
    }

    @AfterEach
    void closeTerminal() throws IOException {
        terminal.signal("KILL").finish();
    }

    @Test
    void typedLinesAndCtrlDReachRankZero() throws IOException {
        script("shout", "echo ready; tr a-z A-Z");

        terminal.type("jrun -H node1 ./shout; echo status=$?\n").awaitOut("ready");

        terminal.type("hello\n" + CTRL_D).awaitOut("HELLO").awaitOut("status=0");
    }

    @Test
    void aBackgroundJobLeavesTheTerminalAlone() throws IOException {
        script("waiter", "echo ready; " + gate("go") + "; echo finished");
        terminal.type("jrun -H node1 ./waiter &\n").awaitOut("ready");

        terminal.type("echo typed-$((1 + 1))\n").awaitOut("typed-2");
        open("go");

        terminal.awaitOut("finished").type("wait $!; echo status=$?\n").awaitOut("status=0");
        assertThat(terminal.out()).doesNotContain("Stopped");
    }

    @Test
    void ctrlZSuspendsTheRanksAndFgResumesThem() throws Exception {
        script("sleeper", "echo ready; exec sleep 600");
        // A timeout other than the pool's would make the job cold.
        terminal.type("jrun " + (RESIDENT ? "" : "--lost-timeout 2") + " -H head,node1 ./sleeper\n")
                .awaitOut("ready", 2);

        terminal.type(CTRL_Z).awaitOut("Stopped");
        await("both ranks stop", () -> stoppedRanks() == 2);
        // Longer than the time after which a host is lost.
        Thread.sleep(3500);
        terminal.type("fg\n");
        await("both ranks go on", () -> ranks().size() == 2 && stoppedRanks() == 0);

        terminal.type(CTRL_C).awaitOut("prompt> ", 3).type("echo status=$?\n").awaitOut("status=130");
    }

    private long stoppedRanks() {
        return ranks().stream().filter(LiveProcess::isStopped).count();
    }
}
