package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import jrun.testbed.Command;
import jrun.testbed.Mpi;
import org.junit.jupiter.api.Test;

/** The forms in which jrun is shipped. */
@ColdOnly
class PackagesIT extends ClusterTest {
    @Test
    void theTarballRunsReadOnly() throws IOException {
        Path bin = Checkout.install(dir.resolve("unpacked"));
        Command.of("chmod", "-R", "a-w", bin.getParent()).run().succeeded();

        assertWorks(bin.resolve("jrun"));
    }

    @Test
    void theDebianPackageHasAWorkingTreeAndItsManuals() throws IOException {
        requirePrograms("dpkg-deb");
        String deb = Command.of(Checkout.ROOT.resolve("distribution/packaging/build-deb"), dir)
                .env("DEB_COMPRESSION", 1)
                .run()
                .succeeded()
                .out()
                .strip();
        Command.of("dpkg-deb", "--extract", deb, dir.resolve("root")).run().succeeded();

        assertWorks(dir.resolve("root/usr/bin/jrun"));
        Path share = dir.resolve("root/usr/share");
        assertThat(share.resolve("man/man1/jrun.1.gz")).isNotEmptyFile();
        assertThat(share.resolve("bash-completion/completions/jrun")).isNotEmptyFile();
        assertThat(share.resolve("zsh/vendor-completions/_jrun")).isNotEmptyFile();
    }

    private void assertWorks(Path jrun) throws IOException {
        user().with(jrun, "-H", "node1:2,node2:2", build(Mpi.MPICH_4, "allreduce"))
                .run()
                .exited(0)
                .printed(eachRank(4, rank -> "%d of 4 on node%d sum=6 node=%d,%d"
                        .formatted(rank, rank / 2 + 1, rank / 2 * 2, rank / 2 * 2 + 1)));

        // A JVM unmaps a class cache that it cannot use. A rank's parent is the launcher here, and the agent there.
        user().with(jrun, "-H", "head,node1")
                .bash("grep -o -m 1 '[a-z]*\\.aot' /proc/$PPID/maps")
                .run()
                .succeeded()
                .printed("launcher.aot", "agent.aot");
    }
}
