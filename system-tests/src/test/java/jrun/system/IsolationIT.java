package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Command;
import jrun.testbed.LiveProcess;
import jrun.testbed.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that share an agent do not harm each other, and each has its own caller's attributes. */
@ColdOnly
class IsolationIT extends ClusterTest {
    private static final String ATTRIBUTES = "sh -c 'nice; umask; ulimit -Sf; ulimit -Hf; ulimit -St; ulimit -Hn'";

    @AfterEach
    void down() throws IOException {
        jrun("down").run().succeeded();
    }

    @Test
    void aJobOnADeadFileSystemIsReportedAndEndedAndHoldsUpNoOther() throws IOException {
        Path dead = folder("dead");
        Running server = node1.root()
                .with("bindfs", "-f", "-o", "attr_timeout=0", folder("served"), dead)
                .start();
        await("the mount", () -> exitOf(node1.root().with("mountpoint", "-q", dead)) == 0);
        try {
            jrun("up -H node1").run().succeeded();
            server.signal("STOP");
            Running stuck = jrun("-wdir " + dead + " true").limit(30).start();
            stuck.awaitErr("on node1, a file system has not answered");

            jrun("-np 2 hostname").limit(5).run().succeeded().printed("node1", "node1");
            stuck.signal("TERM").finish().exited(143).says("directory " + dead).omits("did not confirm");
            jrun("down").run().succeeded();
            await("the agent ends", () -> node1.processes().stream().noneMatch(LiveProcess::isJvm));
        } finally {
            server.signal("CONT");
            node1.root().with("umount", "--lazy", dead).run().succeeded();
            server.finish();
        }
    }

    @Test
    void ranksWithALowLimitStartWhileOtherAgentsOfTheProcessOpenFiles() throws IOException {
        shell("ulimit -Sn 1024; jrun --launcher local -H a:150,b:150,c:150 sh -c 'ulimit -Sn' | sort -u")
                .run()
                .succeeded()
                .printed("1024");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "ulimit -Sf 100 -St 500;   | :                                  | jrun-pool",
                "ulimit -Sf 100; nice      | :                                  | jrun-launcher",
                "ulimit -f 100;            | :                                  | jrun-launcher",
                "                          | ulimit -f 200 -n 300; umask 7; nice | jrun-pool"
            })
    void aJobOnAPoolHasItsOwnCallersLimitsAndPriority(String pools, String callers, String parent) throws IOException {
        String caller = callers.equals(":") ? "" : callers;
        List<String> cold =
                shell(caller + " jrun " + ATTRIBUTES).run().succeeded().lines();
        shell((pools == null ? "" : pools) + " jrun up -H head").run().succeeded();

        assertThat(shell(caller + " jrun " + ATTRIBUTES).run().succeeded().lines())
                .isEqualTo(cold);
        shell(caller + " jrun sh -c 'cut -d \"\" -f1 /proc/$PPID/cmdline'")
                .run()
                .printed(parent);
    }

    /** strace stands in for a kernel before 5.3, which we lack. */
    @Test
    void withoutPidfdsAndCloseRange() throws IOException {
        shell("strace -f -o /dev/null -e trace=pidfd_open,close_range -e inject=pidfd_open,close_range:error=ENOSYS"
                        + " jrun -np 2 sh -c 'sleep 600 >&- 2>&- & ls -m /proc/$$/fd; sleep 1; exit 3' | sort -u;"
                        + " exit ${PIPESTATUS[0]}")
                .limit(60)
                .run()
                .exited(3)
                .printed("0, 1, 2, 23");
    }

    private static int exitOf(Command command) {
        try {
            return command.run().status();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
