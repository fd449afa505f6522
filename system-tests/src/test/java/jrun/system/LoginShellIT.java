package jrun.system;

import java.io.IOException;
import java.nio.file.Path;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import jrun.testbed.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any login shell, and any noise from its start-up files. */
@ColdOnly
class LoginShellIT extends ClusterTest {
    @ParameterizedTest
    @ValueSource(strings = {"sshj", "ssh"})
    void stdoutHoldsTheRanksOutputAlone(String launcher) throws IOException {
        requirePrograms("zsh", "tcsh", "fish");
        setShell(node1, "/bin/sh");
        setShell(node2, "/usr/bin/zsh");
        setShell(node3, "/usr/bin/tcsh");
        setShell(node4, "/usr/bin/fish");
        String noise = "echo Welcome; printf 'no newline'; sh -c 'echo warning >&2'\n";
        homeFile(".zshenv", noise);
        homeFile(".cshrc", noise);
        node4.write("/etc/fish/config.fish", noise);
        Path bin = Checkout.install(dir.resolve("odd 'name' \\ !x"));

        // The firewall puts jrun's own messages on the stream that the noise is on.
        head.firewall("iif eth0 tcp flags == syn ip saddr != " + node2.address() + " reject with tcp reset");
        user().with(bin.resolve("jrun"), "--launcher", launcher)
                .line("-f ../hosts echo")
                .with("a 'b' \"c\" $d !e \\")
                .run()
                .exited(0)
                .printed(eachRank(4, _ -> "a 'b' \"c\" $d !e \\"));

        // fish makes a folder of its own wherever it runs.
        node4.root().bash("rm -rf /tmp/fish.*").run().succeeded();
    }

    @Test
    void bashWithALoudStartupFile() throws IOException {
        atLogin(node1, "seq 500000; seq 500000 >&2; head -c 1000 /dev/urandom");

        jrun("-H node1 hostname").run().succeeded().printed("node1");
    }

    private static void setShell(Host host, String shell) throws IOException {
        host.replaceIn("/etc/passwd", "(?m)^(hpc:.*:).*$", "$1" + shell);
    }
}
