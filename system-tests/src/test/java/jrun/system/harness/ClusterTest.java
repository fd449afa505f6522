package jrun.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import jrun.testbed.Await;
import jrun.testbed.Host;
import jrun.testbed.Leftovers;
import jrun.testbed.LiveProcess;
import jrun.testbed.Testbed;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A test on the shared testbed: head and four nodes. After each test, nothing may be left on any host, and its faults
 * are undone.
 *
 * <p>Tests run twice, cold and then on a resident pool, unless they are {@link ColdOnly}. The pool serves one test
 * after another, as it would serve a user. It is taken down, and the hosts are checked in full, after a test that
 * alters the cluster or fails, and at the end of the class.
 */
public abstract class ClusterTest extends SystemTest {
    protected static final boolean RESIDENT = Boolean.getBoolean("jrun.resident");
    protected static Testbed testbed;
    private static boolean poolIsUp;

    @RegisterExtension
    static final BeforeAllCallback START = ClusterTest::startTestbed;

    @RegisterExtension
    final AfterEachCallback check = this::checkAndRepair;

    protected final Host head = testbed.head();
    protected final Host node1 = testbed.node(1);
    protected final Host node2 = testbed.node(2);
    protected final Host node3 = testbed.node(3);
    protected final Host node4 = testbed.node(4);

    protected ClusterTest() {
        super(testbed);
    }

    /** Replaces or creates a file in the user's home until the test ends. */
    protected void homeFile(String name, String text) throws IOException {
        head.write(testbed.home().resolve(name), text);
    }

    /** Makes the user's logins to one host run these lines of bash first. */
    protected void atLogin(Host host, String lines) throws IOException {
        homeFile(".bashrc", "if [ $HOSTNAME = " + host + " ]; then\n" + lines + "\nfi\n");
    }

    /** Makes a key pair with no passphrase in the working directory, and returns the public key. */
    protected String newKey(String name, String type) throws IOException {
        user().with("ssh-keygen", "-q", "-t", type, "-N", "", "-C", "", "-f", name)
                .run()
                .succeeded();
        return read(name + ".pub").strip();
    }

    /** The public key that every host presents. */
    protected String hostKey() throws IOException {
        return Files.readString(head.path("/etc/ssh/ssh_host_ed25519_key.pub")).strip();
    }

    /** The JVMs of a resident pool outlive a test, so one that kills any calls this to get the pool replaced. */
    protected void spoilPool() {
        testbed.onRepair(() -> {});
    }

    private static void startTestbed(ExtensionContext context) throws Exception {
        String name = context.getRequiredTestClass().getSimpleName();
        Prerequisites.require(Testbed.isRoot(), name, "root, to make hosts of network namespaces; run sudo ./test");
        for (String program : List.of("sshd", "ip", "nft", "gcc")) {
            Prerequisites.require(Prerequisites.isOnPath(program), name, program + ", which ./test installs");
        }
        testbed = share(context, Testbed.class, () -> new Testbed(4));
    }

    @BeforeEach
    final void startPool() throws IOException {
        if (RESIDENT && !poolIsUp) {
            poolIsUp = true;
            testbed.user().line("jrun up -H " + Testbed.nodeList(4)).run().exited(0);
        }
    }

    private void checkAndRepair(ExtensionContext context) throws IOException {
        try {
            if (poolIsUp
                    && !testbed.isAltered()
                    && context.getExecutionException().isEmpty()) {
                Await.within(Leftovers.SECONDS, () -> jobProcesses().isEmpty());
                List<String> left = jobProcesses().stream().map(String::valueOf).toList();
                if (left.isEmpty()) {
                    return;
                }
                stopPool();
                assertThat(left).as("left behind").isEmpty();
            }
            stopPool();
        } finally {
            testbed.repair();
        }
    }

    /** What this test started, apart from the pool. Only its commands and their ranks have the variable. */
    private List<LiveProcess> jobProcesses() {
        return testbed.processes().stream()
                .filter(process -> process.environment().contains("TEST_FOLDER=" + dir))
                .toList();
    }

    @AfterAll
    static void endClass() throws IOException {
        if (poolIsUp) {
            stopPool();
        }
    }

    private static void stopPool() throws IOException {
        try {
            if (poolIsUp) {
                poolIsUp = false;
                testbed.user().line("jrun down").run().exited(0);
            }
        } finally {
            assertClean(testbed);
        }
    }
}
