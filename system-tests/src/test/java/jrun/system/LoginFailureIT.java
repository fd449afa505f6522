package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A host that cannot be logged in to is named with the cause, and no rank starts anywhere. */
@ColdOnly
class LoginFailureIT extends ClusterTest {
    private static final String KNOWN_HOSTS = ".ssh/known_hosts";
    private static final String SECOND_LINE = "known_hosts(:|,? line )2";

    @Test
    void everyBadHostIsReportedWithItsCause() throws IOException {
        node1.stopSshd();
        node2.stopSshd();
        node3.firewall("tcp dport 22 drop");
        node4.startSshd("-o", "DenyUsers=hpc");

        // The testbed looks names up in /etc/hosts alone.
        Result result = refused("--connect-timeout 3 -H head,node1,node2,node3,node4,node99");

        result.says(together("node\\[1[-,]2]", "refused"), together("node3", "timed out|no answer|not answer"))
                .says(
                        together("node4", "denied|refused|rejected|authenticat"),
                        together("node99", "unknown|resolve|not known"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "sshj"})
    void anUnknownHostKey(String launcher) throws IOException {
        homeFile(KNOWN_HOSTS, "node*,!node2 " + hostKey() + "\nother,!node3 " + hostKey() + "\n");

        refused("--launcher " + launcher + " -H node1,node2")
                .says("node2", "key", "known_hosts")
                .omits("node1");
    }

    @ParameterizedTest
    @CsvSource({"auto,ask", "sshj,ask", "auto,no", "ssh,no"})
    void aChangedHostKey(String launcher, String strictness) throws IOException {
        homeFile(KNOWN_HOSTS, "node1 " + hostKey() + "\nnode2 " + newKey("old", "ed25519") + "\n");
        homeFile(".ssh/config", strictness.equals("no") ? "StrictHostKeyChecking no\n" : "");

        refused("--launcher " + launcher + " -H node1,node2")
                .says("node2", "changed", SECOND_LINE)
                .omits("node1");
    }

    @ParameterizedTest
    @CsvSource({"auto,ask", "sshj,ask", "auto,no", "ssh,no"})
    void aRevokedHostKeyThatIsAlsoListedAsGood(String launcher, String strictness) throws IOException {
        homeFile(KNOWN_HOSTS, "node2 " + hostKey() + "\n@revoked * " + hostKey() + "\n");
        homeFile(".ssh/config", strictness.equals("no") ? "StrictHostKeyChecking no\n" : "");

        refused("--launcher " + launcher + " -H head,node2").says("node2", "revoked", SECOND_LINE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Ciphers=aes128-cbc", "KexAlgorithms=diffie-hellman-group14-sha1"})
    void obsoleteAlgorithms(String option) throws IOException {
        node2.startSshd("-o", option);

        refused("--connect-timeout 3 -H head,node2").says("node2", "algorithm|cipher|key exchange|negotiat");
    }

    @Test
    void nothingPromptsOnATerminal() throws IOException {
        homeFile(KNOWN_HOSTS, "node1 " + hostKey());
        node1.startSshd("-o", "PasswordAuthentication=yes", "-o", "PubkeyAuthentication=no");

        Result result = jrun("-H node1,node2 true")
                .onTerminal()
                .start()
                .finish()
                .exited(125)
                .within(10);

        assertThat(result.out()).contains("node1", "node2").doesNotContain("password:", "yes/no");
    }

    private Result refused(String options) throws IOException {
        Result result =
                jrun(options + " touch started").run().exited(125).within(10).printed();
        assertThat(dir.resolve("started")).doesNotExist();
        return result;
    }

    private static String together(String host, String cause) {
        return "%1$s.*(%2$s)|(%2$s).*%1$s".formatted(host, cause);
    }
}
