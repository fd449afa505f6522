package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Host;
import org.junit.jupiter.api.Test;

/** Programs and files that the nodes cannot see. */
class PreloadIT extends ClusterTest {
    @Test
    void theProgramAndALargeFileArriveExactly() throws IOException {
        sendsTo("-H node1:2,node2", List.of(node1, node2), 3);
    }

    @Test
    @ColdOnly
    void alsoThroughRelays() throws IOException {
        sendsTo("--fanout 2 -f ../hosts", List.of(node1, node2, node3, node4), 4);
    }

    @Test
    void aMissingFileIsNamedBeforeAnythingStarts() throws IOException {
        jrun("--preload-file absent.dat -H node1 touch started").run().exited(2).says("absent.dat");

        assertThat(dir.resolve("started")).doesNotExist();
    }

    private void sendsTo(String options, List<Host> hosts, int size) throws IOException {
        Path hidden = folder("private");
        script("private/app", "cksum < \"$JRUN_PRELOAD_DIR/mesh data\"");
        String sum = shell("head -c 20M /dev/urandom | tee 'private/mesh data' | cksum")
                .run()
                .out()
                .strip();
        for (Host host : hosts) {
            host.hide(hidden);
        }

        jrun(options, "--preload-file", "private/mesh data", "private/app")
                .run()
                .succeeded()
                .printed(eachRank(size, _ -> sum));
    }
}
