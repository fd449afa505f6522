package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Await;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

/** Nothing outlives its owner: the loss of jrun, an agent or a node. */
class LossIT extends ClusterTest {
    /** Children that are hard to end: deaf to polite signals, and one of them in a session of its own. */
    private static final String STUBBORN = "trap '' INT TERM HUP; setsid -f sleep 600";

    @Test
    void jrunIsKilled() throws IOException {
        idleJob("-H head,node1,node2", 3, STUBBORN).signal("KILL").finish();

        assertRanksGoneWithin(5);
        // Its socket stays until the next jrun.
        jrun("-H localhost true").run().succeeded();
    }

    @Test
    void anAgentIsKilled() throws IOException {
        Running job = idleJob("-H node1,node2", 4, STUBBORN);
        spoilPool();

        node2.agent().kill();

        assertRanksGoneWithin(5);
        job.finish().exited(125).says("node2", "agent|lost").omits("node1");
    }

    @Test
    void childrenEndWithASuccessfulJob() throws IOException {
        // They also hold the rank's stdout open.
        job("-H head,node1", STUBBORN + "; sleep 600 & env -i setsid -f sleep 601; echo done")
                .run()
                .exited(0)
                .printed("done", "done")
                .within(20);

        assertThat(Await.within(5, () -> sleepers().isEmpty()))
                .as("the children end")
                .isTrue();
    }

    @Test
    void leaveChildrenLetsAServiceStay() throws Exception {
        job("--leave-children -H head,node1", "setsid -f sleep 600 > /dev/null 2>&1")
                .run()
                .succeeded();
        Thread.sleep(1000);

        assertThat(sleepers()).hasSize(2).allSatisfy(LiveProcess::kill);
    }

    @Test
    void aKilledMpiJobLeavesNoSharedMemory() throws IOException {
        Running job = jrun("-H node1:2", build(Mpi.MPICH_5, "misbehave"), 0, "hang")
                .start()
                .awaitOut("ready");

        job.signal("TERM").finish().exited(143);

        assertThat(node1.path("/dev/shm")).isEmptyDirectory();
    }

    @Test
    @ColdOnly
    void aNodeIsCutOff() throws IOException {
        Running job = idleJob("--lost-timeout 2 -H node1,node2", 2, "");

        node2.cutOff();

        job.restartClock()
                .finish()
                .exited(125)
                .says("node2", "lost")
                .omits("node1")
                .within(15);
        assertRanksGoneWithin(10);
        await("the agent ends", () -> node2.processes().stream().noneMatch(LiveProcess::isJvm));
        // sshd's own process for the login waits on the dead connection.
        node2.processes().stream()
                .filter(process -> process.commandLine().startsWith("sshd"))
                .forEach(LiveProcess::kill);
    }

    @Test
    @ColdOnly
    void anOverloadedNodeIsNotLost() throws IOException {
        job("--lost-timeout 2 -H node1:32", "while ((SECONDS < 4)); do :; done")
                .run()
                .succeeded();
    }

    private static List<LiveProcess> sleepers() {
        return testbed.processes().stream()
                .filter(process -> process.commandLine().matches("sleep 60[01]"))
                .toList();
    }
}
