package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import jrun.testbed.Command;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The scripts in examples. Slurm is real. There is no PBS server, so its scripts are called as it calls them. */
@ColdOnly
class ExamplesIT extends ClusterTest {
    /** Prints the rank's host, its user and its agent. */
    private static final String SOLVER = "echo $(hostname) $(id -un) $PPID";

    private final Slurm slurm = new Slurm(testbed);
    private Path examples;

    @BeforeEach
    void install() throws IOException {
        examples = dir.resolve("examples");
        Command.of("cp", "-r", Checkout.ROOT.resolve("examples"), examples)
                .run()
                .succeeded();
        Path bin = Files.createDirectory(dir.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("jrun"), testbed.bin().resolve("jrun"));
        node1.mount(bin, "/usr/local/bin");
        node2.mount(bin, "/usr/local/bin");
        script("solver", SOLVER);
    }

    @Test
    void aSlurmSweepStartsItsAgentsOnce() throws IOException {
        requirePrograms(Slurm.PROGRAMS);
        slurm.start();

        user().with("sbatch", "--output=out", examples.resolve("slurm/sweep.sbatch"), "./solver", 5)
                .run()
                .succeeded();
        slurm.awaitEmptyQueue();

        assertThat(read("out")).contains("0 of 5 cases failed");
        assertOneAgentAHost(5);
    }

    @Test
    void aSitesDefaultKeepsTheFirstLaunchsPool() throws IOException {
        requirePrograms(Slurm.PROGRAMS);
        slurm.start();
        node1.write("/etc/jrun/config.yaml", "keep: true\n");

        user().line("sbatch --output=out -N2 -n4 --wrap")
                .with("for case in 1 2; do jrun ./solver > case-$case.out; done")
                .run()
                .succeeded();
        slurm.awaitEmptyQueue();

        assertOneAgentAHost(2);
        await("the end of the pool", () -> testbed.processes().isEmpty());
    }

    @Test
    void slurmsPrologStartsThePoolAndItsEpilogEndsIt() throws IOException {
        requirePrograms(Slurm.PROGRAMS);
        slurm.start("Prolog=" + examples.resolve("slurm/prolog"), "Epilog=" + examples.resolve("slurm/epilog"));
        long logins = node2.logins();

        user().line("sbatch --output=out --comment=jrun -N2 -n4 --wrap")
                .with("for case in 1 2 3; do jrun ./solver > case-$case.out; done")
                .run()
                .succeeded();
        slurm.awaitEmptyQueue();

        assertOneAgentAHost(3);
        assertThat(node2.logins()).isEqualTo(logins + 1);
        assertThat(node1.processes()).noneMatch(process -> process.commandLine().startsWith("jrun-pool"));
    }

    @Test
    void aPbsSweepStartsItsAgentsOnce() throws IOException {
        pbsJob().env("PBS_O_WORKDIR", dir)
                .env("PROGRAM", "./solver")
                .env("CASES", 5)
                .with(examples.resolve("pbs/sweep.pbs"))
                .run()
                .exited(0)
                .printed("0 of 5 cases failed");

        assertOneAgentAHost(5);
    }

    @Test
    void pbssPrologueStartsThePoolAndItsEpilogueEndsOnlyItsOwn() throws IOException {
        Command job = pbsJob();
        asMom("prologue", "7.head");
        asMom("epilogue", "8.head");
        long logins = node2.logins();

        job.in(dir)
                .bash("for case in 1 2 3; do jrun ./solver > case-$case.out; done")
                .run()
                .succeeded();
        asMom("epilogue", "7.head");

        assertOneAgentAHost(3);
        assertThat(node2.logins()).isEqualTo(logins);
    }

    @Test
    void aPbsPoolEndsWithItsNodeFile() throws IOException {
        pbsJob().line("jrun up").run().exited(0);

        Files.delete(node1.path("/run/pbs/aux/7.head"));

        await("the end of the pool", () -> testbed.processes().isEmpty());
    }

    private Command pbsJob() throws IOException {
        node1.write("/etc/pbs.conf", "PBS_HOME=/run/pbs\n");
        node1.write("/run/pbs/aux/7.head", "node1\nnode1\nnode2\nnode2\n");
        return node1.user().env("PBS_JOBID", "7.head").env("PBS_NODEFILE", "/run/pbs/aux/7.head");
    }

    /** pbs_mom gives the job, user and group, and kills the script's process group when the script ends. */
    private void asMom(String script, String job) throws IOException {
        node1.root()
                .bash("setsid env -i \"$0\" \"$1\" hpc hpc & wait $! && ! kill -KILL -$! 2> /dev/null")
                .with(examples.resolve("pbs/" + script), job)
                .run()
                .exited(0);
    }

    private void assertOneAgentAHost(int cases) throws IOException {
        List<String> first = read("case-1.out").lines().sorted().toList();
        assertThat(first)
                .map(line -> line.replaceAll(" \\d+$", ""))
                .containsExactly("node1 hpc", "node1 hpc", "node2 hpc", "node2 hpc");
        for (int number = 2; number <= cases; number++) {
            assertThat(read("case-" + number + ".out").lines().sorted()).isEqualTo(first);
        }
    }
}
