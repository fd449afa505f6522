package jrun.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** MPI jobs that would hang, or run as something else, without a word. */
@ColdOnly
class SilentMpiIT extends ClusterTest {
    @Test
    void aWrapperOwnsDescriptorsThreeToNine() throws IOException {
        job("-H node1:2", "exec 3>&1 4>log 5>&1 6>&1 7>&1 8>&1 9>&1; " + build(Mpi.MPICH_4, "appnum") + " a")
                .run()
                .succeeded()
                .printed("0 of 2 app 0 a", "1 of 2 app 0 a");
    }

    @Test
    void openMpiAsAUserWithNoPasswordEntry() throws IOException {
        Path program = build(Mpi.OPEN_MPI_4, "appnum");

        head.root()
                .line("setpriv --reuid 4999 --regid 4999 --clear-groups env -i -C / HOME=/tmp PATH=/usr/bin:/bin")
                .with(testbed.bin().resolve("jrun"), "-np", 2, program, "a")
                .run()
                .exited(0)
                .printed("0 of 2 app 0 a", "1 of 2 app 0 a");
    }

    @Test
    void intelMpiIsNotSentToSlurmsPmiLibrary() throws IOException {
        jrun("-H node1,node2", build(Mpi.INTEL_MPI, "appnum"), "a")
                .env(Mpi.INTEL_MPI.environment())
                .env("I_MPI_PMI_LIBRARY", "/usr/lib/x86_64-linux-gnu/libpmi.so.0")
                .run()
                .exited(0)
                .printed("0 of 2 app 0 a", "1 of 2 app 0 a");
    }

    @Test
    void programsThatNeverReachJrunAreNamed() throws IOException {
        jrun("-H node1:2 env -i", build(Mpi.MPICH_4, "appnum"), "a")
                .run()
                .says("node1.*appnum never reached jrun", "env -i");

        // No reading of this command finds the program, so it has to be caught running.
        Files.copy(build(Mpi.MPICH_4, "lastwords"), dir.resolve("solver"), StandardCopyOption.COPY_ATTRIBUTES);
        job("-H node1:2", "env -i $(echo revlos/. | rev) hang")
                .limit(20)
                .start()
                .awaitErr("solver never reached jrun")
                .signal("TERM")
                .finish()
                .exited(143);
    }

    @Test
    void openMpiFiveKnowsWhenItIsOversubscribed() throws IOException {
        Path program = build(Mpi.OPEN_MPI_5, "crowd");

        shell("taskset -c 0 jrun -H head -np 2 " + program).run().succeeded().printed("oversubscribed");
        jrun("-H node1", program).run().succeeded().printed("room for all");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH_4"})
    void aChildCallsMpiInitAgain(Mpi library) throws IOException {
        jrun("-H node1:2", build(library, "second"))
                .limit(20)
                .run()
                .exited(125)
                .says("rank 1", "second process", "pid \\d+: .*second child");
    }

    @Test
    void pythonsMultiprocessingImportsMpiAgain() throws IOException {
        file("solver.py", """
                import multiprocessing
                from mpi4py import MPI
                if __name__ == "__main__":
                    multiprocessing.get_context("spawn").Pool(1).apply(abs, (1,))
                """);

        jrun("-H node1,node2 /usr/bin/python3 solver.py")
                .limit(20)
                .run()
                .exited(125)
                .says("second process", "multiprocessing.spawn");
    }

    @Test
    void programsMayFollowEachOtherInAScript() throws IOException {
        job("-H node1,node2", "$APP a; $APP b")
                .env("APP", build(Mpi.OPEN_MPI_4, "appnum"))
                .limit(20)
                .run()
                .succeeded()
                .printed("0 of 2 app 0 a", "1 of 2 app 0 a", "0 of 2 app 0 b", "1 of 2 app 0 b");
    }

    @Test
    void twoJobsCannotConnectAndSaySo() throws IOException {
        Path four = build(Mpi.OPEN_MPI_4, "ports");
        Path five = build(Mpi.OPEN_MPI_5, "ports");
        Running accepting =
                jrun("-H node1,node2", four, "accept", "four").limit(40).start();
        Running connecting = jrun("-H node3", four, "connect", "four").limit(40).start();
        Running alone = jrun("-H node4:2", five, "accept", "five").limit(40).start();

        jrun("-H node1,node2", four, "both", "own").run().succeeded().printed("connected", "connected");
        accepting.finish().exited(125).says("MPI_Comm_accept", "one jrun command");
        connecting.finish().exited(125).says("MPI_Comm_connect", "one jrun command");
        alone.finish().exited(125).says("MPI_Comm_accept");
    }

    @Test
    void faultToleranceIsRefusedByName() throws IOException {
        jrun("--keep-going --mca mpi_ft_enable 1 -H node1,node2", build(Mpi.OPEN_MPI_5, "misbehave"), 1, "segfault")
                .limit(20)
                .run()
                .exited(125)
                .says("fault tolerance", "mpi_ft_enable");
    }
}
