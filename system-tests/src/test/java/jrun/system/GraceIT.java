package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Programs;
import jrun.testbed.Running;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every process of a job gets the grace, whatever wraps it and whatever the reader of stdout does. */
class GraceIT extends ClusterTest {
    private Path saver;

    @BeforeEach
    void buildSaver() throws IOException {
        saver = Programs.build(testbed, "saver");
    }

    @Test
    void behindScriptsSessionsAndPipes() throws IOException {
        Running job = job("--grace 20 -H head,node1,node2,node3", """
                case $JRUN_RANK in
                  0) $SAVER 0 0; echo after;;
                  1) setsid $SAVER 1 0 & wait;;
                  2) $SAVER 2 0 | tee log;;
                  3) setsid -f $SAVER 3 0 > /dev/null; sleep 600;;
                esac""")
                .env("SAVER", saver)
                .start();
        await("the solvers start", () -> job.err().split("ready", -1).length == 5);

        job.signal("TERM")
                .finish()
                .exited(143)
                .printed("saved", "saved", "saved")
                .within(15);

        assertThat(List.of("0", "1", "2", "3")).allMatch(name -> Files.exists(dir.resolve(name)));
    }

    @Test
    void atATimeLimit() throws IOException {
        job("--timeout 2 --grace 20 -H node1", saver + " checkpoint 0; echo after")
                .run()
                .exited(124)
                .printed("saved");
    }

    @Test
    void whenJrunItselfIsKilled() throws IOException {
        job("--grace 20 -H head,node1", saver + " $JRUN_RANK 0 > /dev/null; :")
                .start()
                .awaitErr("ready\nready")
                .signal("KILL")
                .finish();

        await("both save", () -> Files.exists(dir.resolve("0")) && Files.exists(dir.resolve("1")));
        // Its socket stays until the next jrun.
        jrun("-H localhost true").run().succeeded();
    }

    @Test
    void underTheDebugger() throws IOException {
        requirePrograms("gdb");

        jrun("-debug --grace 20 -H node1", saver, "checkpoint", 0)
                .start()
                .awaitErr("ready")
                .signal("TERM")
                .finish()
                .exited(143)
                .printed("saved");
    }

    @Test
    void aReaderThatPausesWithinTheGraceLosesNothing() throws IOException {
        Running job = shell("exec jrun --grace 60 -H node1 " + saver + " checkpoint 100000 > >(" + gate("read")
                        + "; wc -l > count)")
                .start()
                .awaitErr("ready")
                .signal("TERM");

        await("the checkpoint", () -> Files.exists(dir.resolve("checkpoint")));
        open("read");

        job.finish().exited(143).omits("lost");
        await(
                "every line",
                () -> Files.exists(dir.resolve("count")) && read("count").equals("100001\n"));
    }

    @Test
    void aReaderThatNeverReadsCostsNoCheckpointAndIsReported() throws IOException {
        shell("mkfifo pipe; exec 9<> pipe; exec jrun --grace 8 -H node1 " + saver + " checkpoint 1000000 > pipe")
                .start()
                .awaitErr("ready")
                .signal("TERM")
                .finish()
                .exited(143)
                .says("SIGTERM", "7\\d{7} bytes.*lost")
                .within(25);

        assertThat(dir.resolve("checkpoint")).exists();
    }
}
