package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

/** The distribution as nodes see it. */
@ColdOnly
class InstallationIT extends ClusterTest {
    @Test
    void runsFromAPathWithSpacesAndQuotes() throws IOException {
        Path bin = Checkout.install(dir.resolve("my tools/it's $here"));
        Path link = Files.createSymbolicLink(dir.resolve("link"), bin.resolve("jrun"));

        Result result = user().with(link).line("-H head,node1 jrun-hello").run().succeeded();

        assertThat(result.lines()).hasSize(2).anyMatch(line -> line.contains("node1"));
    }

    @Test
    void anAgentHoldsUnder80Megabytes() throws IOException {
        Running job = idleJob("-H node1", 4, "seq 100000");

        assertThat(node1.agent().residentMegabytes()).isLessThan(80);

        job.signal("TERM").finish().exited(143);
    }

    @Test
    void anAgentThatCannotStartIsQuoted() throws IOException {
        atLogin(node2, "echo 'Your account has expired' >&2; exit 1");

        jrun("-H node1,node2 touch started")
                .run()
                .exited(125)
                .within(10)
                .says("node2", "Your account has expired")
                .omits("node1");

        assertThat(dir.resolve("started")).doesNotExist();
    }

    @Test
    void anAgentOfAnotherBuild() throws IOException {
        Path options = testbed.bin().resolveSibling("lib/roles/common");
        String text = Files.readString(options);
        String build = text.replaceAll("(?s).*-Djrun.build=(\\S+).*", "$1");
        node2.mount(file("other", text.replace(build, "0.0.1+old")), options);

        jrun("-H node1,node2 true")
                .run()
                .exited(125)
                .says("node2", Pattern.quote(build), "0.0.1\\+old")
                .omits("node1");
    }

    @Test
    void aPoolOfAnotherBuildIsNotUsed() throws IOException {
        Path other = Checkout.install(dir.resolve("other"));
        head.replaceIn(other.resolveSibling("lib/roles/common"), "-Djrun.build=.*", "-Djrun.build=0.0.1+old");
        user().with(other.resolve("jrun")).line("up -H node1").run().exited(0);
        long logins = node1.logins();

        jrun("-H node1 hostname").run().exited(0).printed("node1");

        assertThat(node1.logins()).isEqualTo(logins + 1);
        user().with(other.resolve("jrun"), "down").run().exited(0);
    }

    @Test
    void anAgentThatNeverChecksIn() throws IOException {
        atLogin(node2, "echo 'Loading modules' >&2; cat > /dev/null; exit");

        jrun("--connect-timeout 3 -H node1,node2 true")
                .run()
                .exited(125)
                .within(12)
                .says("node2", "Loading modules");
    }
}
