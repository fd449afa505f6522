package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Host;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import jrun.testbed.Running;
import jrun.testbed.Testbed;
import org.junit.jupiter.api.Test;

/** Nodes that cannot see the distribution. */
@ColdOnly
class BareNodeIT extends ClusterTest {
    private static final String CACHE = "/var/tmp/jrun-copies-4242";

    /** Gives a host a /var/tmp of its own, with the cluster's shared files in it but not jrun. */
    static void strip(Testbed testbed, Host host) throws IOException {
        host.alter("""
                mkdir -p /run/own && mount -t tmpfs tmpfs /run/own
                mkdir /run/own/%1$s && mount --bind /var/tmp/%1$s /run/own/%1$s
                mount --rbind /run/own /var/tmp && umount -R /run/own
                mount -t tmpfs tmpfs %2$s
                """.formatted(testbed.area().getFileName(), testbed.bin().getParent()), "umount -R --lazy /var/tmp");
    }

    @Test
    void launchesAtOnceLeaveOneCopyThatDoesEverything() throws IOException {
        strip(testbed, node1);

        Running other = jrun("--launcher ssh -H node1 hostname").start();
        assertThat(jrun("-H node1,node2 jrun-hello").run().succeeded().lines()).hasSize(2);
        other.finish().succeeded().printed("node1");

        assertThat(copies(node1)).hasSize(1);
        assertThat(Files.getAttribute(node1.path(CACHE), "unix:mode")).isEqualTo(040700);
        Path jar = copies(node1).getFirst().resolve("lib/jrun.jar");
        Object inode = Files.getAttribute(jar, "unix:ino");

        jrun("-H node1,node2", build(Mpi.OPEN_MPI_4, "allreduce"))
                .env(Mpi.OPEN_MPI_4.environment())
                .run()
                .exited(0)
                .printed("0 of 2 on node1 sum=1 node=0", "1 of 2 on node2 sum=1 node=1");

        Running job = idleJob("-H node1", 1, "");
        assertThat(Files.readString(Path.of("/proc/" + node1.agent().pid() + "/maps")))
                .containsPattern(CACHE + "/\\w+/lib/agent.aot");
        node1.agent().kill();
        job.finish().exited(125);
        assertRanksGoneWithin(5);
        assertThat(Files.getAttribute(jar, "unix:ino")).as("the same copy").isEqualTo(inode);

        Files.delete(jar);
        jrun("-H node1 hostname").run().succeeded().printed("node1");
        assertThat(copies(node1)).hasSize(1);
    }

    @Test
    void aRelayRunsFromItsCopyAndPassesItOn() throws IOException {
        strip(testbed, node1);
        strip(testbed, node2);

        Result result = job(
                        "--connect-timeout 120 --fanout 2 -H " + Testbed.nodeList(4),
                        "echo $(hostname) from ${SSH_CONNECTION%% *}")
                .run()
                .succeeded();

        assertThat(result.lines()).hasSize(4).contains("node2 from " + node1.address());
        assertThat(copies(node2).getFirst())
                .hasFileName(copies(node1).getFirst().getFileName().toString());
    }

    @Test
    void anInterruptedCopyLeavesNothingAndASlowOneIsWaitedFor() throws IOException {
        strip(testbed, node1);
        head.alter("tc qdisc add dev eth0 root tbf rate 70mbit burst 256k latency 50ms", "tc qdisc del dev eth0 root");
        Running interrupted = jrun("-H node1 true").start();
        await("a copy under way", () -> copies(node1).stream().anyMatch(copy -> Files.exists(copy.resolve("new/bin"))));

        interrupted.signal("INT").finish().exited(130).within(5);
        await("the end of the partial copy", () -> copies(node1).isEmpty());

        jrun("--connect-timeout 4 -H node1 hostname").run().succeeded().printed("node1");
    }

    @Test
    void aStalledCopyTimesOut() throws IOException {
        strip(testbed, node1);
        atLogin(node1, "PATH=" + dir + ":$PATH");
        script("tar", gate("end"));

        jrun("--connect-timeout 3 -H node1 true").run().exited(125).within(30).says("node1", "copied", "stopped after");

        open("end");
    }

    @Test
    void anotherArchitectureIsNamed() throws IOException {
        strip(testbed, node1);
        atLogin(node1, "exec setarch linux32 sh -c \"$BASH_EXECUTION_STRING\"");

        jrun("-H node1 true").run().exited(125).says("node1", "another kind of machine", "not Linux (i686|arm)");

        assertThat(copies(node1)).isEmpty();
    }

    @Test
    void everyPlaceThatCannotHoldTheCopyIsNamed() throws IOException {
        strip(testbed, node1);
        node1.guest().with("mkdir", "-m", "777", CACHE).run().succeeded();
        node1.alter("mount -t tmpfs -o noexec tmpfs /tmp", "umount --lazy /tmp");
        Path home = folder("home");
        node1.alter("mount -t tmpfs -o size=10m tmpfs " + home, "umount " + home);
        atLogin(node1, "HOME=" + home);

        jrun("-H node1 true")
                .run()
                .exited(125)
                .says("node1", CACHE + " is not the user's own", "/tmp/\\S+ is mounted noexec", "less than \\d+ MB");

        node1.root().bash("rm -r /tmp/jrun-copies-*").run().succeeded();
    }

    private static List<Path> copies(Host host) throws IOException {
        if (!Files.exists(host.path(CACHE))) {
            return List.of();
        }
        try (var entries = Files.list(host.path(CACHE))) {
            return entries.filter(Files::isDirectory).toList();
        }
    }
}
