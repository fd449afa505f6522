package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Command;
import jrun.testbed.Host;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a real Slurm, whose nodes have two CPUs each. */
@ColdOnly
class SlurmIT extends ClusterTest {
    private static final String STEPS = "squeue --noheader --steps --format='%j %N' | grep ^jrun";
    private static final String IDLE = "bash -c 'echo ready; sleep 600'";

    private final Slurm slurm = new Slurm(testbed);
    private long loginsBefore;

    @BeforeEach
    void startSlurm() throws IOException {
        requirePrograms(Slurm.PROGRAMS);
        slurm.start();
        loginsBefore = logins();
    }

    @AfterEach
    void nobodyLoggedIn() throws IOException {
        assertThat(logins()).as("SSH logins").isEqualTo(loginsBefore);
    }

    @Test
    void unevenTasksGetTheirNodesCpus() throws IOException {
        salloc("-N2 -n3", "jrun bash -c 'echo $JRUN_RANK $(hostname) $(nproc) $SLURM_NTASKS ${SLURM_PROCID-none}'")
                .run()
                .succeeded()
                .printed("0 node1 2 3 none", "1 node1 2 3 none", "2 node2 1 3 none");
    }

    @Test
    void agentsShareOneStepThatBlocksNoOtherAndShowsNoSecret() throws IOException {
        Running job = salloc(
                        "-N3 --exclusive",
                        "jrun -ppn 1 bash -c 'echo ready; " + gate("end") + "' & " + gate("look") + "; " + STEPS
                                + "; srun --immediate=5 -N3 --mem=200 echo beside; wait $!")
                .start()
                .awaitOut("ready", 3);
        List<LiveProcess> all = testbed.processes();
        assertThat(all).anyMatch(process -> process.commandLine().startsWith("srun"));
        for (LiveProcess process : all) {
            assertThat(process.commandLine() + process.environment()).doesNotContainPattern("[0-9a-f]{64}");
        }
        open("look");
        job.awaitOut("beside", 3);
        open("end");

        assertThat(job.finish().succeeded().lines())
                .filteredOn(line -> line.startsWith("jrun"))
                .containsExactly("jrun node[1-3]");
    }

    @Test
    void aBatchScriptStartsItsOwnNodesRanksItself() throws IOException {
        String steps = "bash -c 'test $JRUN_RANK != 0 || " + STEPS.replace("'", "\"") + "'";

        sbatch("-N3", "jrun " + steps + " && jrun --launcher srun " + steps);

        assertThat(read("out").lines()).containsExactly("jrun node[2-3]", "jrun node[1-3]");
    }

    @Test
    void sallocOnANodeLeavesNoRankOutsideSlurm() throws IOException {
        node1.user()
                .line("salloc --quiet -N2 jrun printenv SLURMD_NODENAME")
                .run()
                .succeeded()
                .printed("node1", "node2");
    }

    @Test
    void mpiLibrariesFindJrunsPmiEvenInsideAStep() throws IOException {
        for (Mpi library : List.of(Mpi.MPICH_4, Mpi.OPEN_MPI_4)) {
            salloc("-N2 -n4", "srun --overlap -N1 -n1 -c2 jrun -np 4 -H node1:2,node2:2 " + build(library, "allreduce"))
                    .env(library.environment())
                    .run()
                    .exited(0)
                    .printed(eachRank(4, rank -> "%d of 4 on node%d sum=6 node=%d,%d"
                            .formatted(rank, rank / 2 + 1, rank / 2 * 2, rank / 2 * 2 + 1)));
        }
    }

    @Test
    void aPoolAddsAStepForLaterHostsAndEndsWithItsAllocation() throws IOException {
        salloc("-N3", "jrun up -H node1 2> /dev/null && jrun hostname && " + STEPS)
                .run()
                .exited(0)
                .printed("node1", "node2", "node3", "jrun node1", "jrun node[2-3]");

        await("the end of the pool", () -> testbed.processes().isEmpty());
    }

    @Test
    void scancelEndsABatchJobsRanks() throws IOException {
        String job = submit("-N3", "jrun " + IDLE).run().succeeded().out().strip();
        await(
                "the ranks",
                () -> Files.exists(dir.resolve("out")) && read("out").lines().count() == 3);

        user().with("scancel", job).run().succeeded();

        assertRanksGoneWithin(10);
    }

    @Test
    void aPoolOutlivesTheOtherTasksOfItsJobArray() throws IOException {
        sbatch(
                "--array=1-2 -N1",
                "[ $SLURM_ARRAY_TASK_ID = 1 ] || { jrun up; jrun sleep 5; echo $? > status; jrun down; }");

        assertThat(read("status")).isEqualTo("0\n");
    }

    @Test
    void slurmsSignalsReachTheBatchNodesRanksToo() throws IOException {
        script("rank", "trap 'echo got; exit' USR1; touch ready$JRUN_RANK; while :; do sleep 0.1; done 2> /dev/null");
        String job = submit("-N3", "jrun ./rank; echo status $?")
                .run()
                .succeeded()
                .out()
                .strip();
        await("the ranks", () -> eachRank(3, rank -> "ready" + rank).stream()
                .allMatch(name -> Files.exists(dir.resolve(name))));

        user().with("scancel", "--signal=USR1", job).run().succeeded();

        slurm.awaitEmptyQueue();
        assertThat(read("out").lines()).containsExactly("got", "got", "got", "status 0");
    }

    @Test
    void aCancelledStepFailsTheJob() throws IOException {
        Running job = salloc("-N2", "jrun " + IDLE).start().awaitOut("ready", 2);

        user().line("scancel 1.0").run().succeeded();

        Result result = job.finish().says("node[12]|node\\[1-2\\]");
        assertThat(result.status()).isIn(125, 137);
    }

    @Test
    void scancelsSignalsAreForTheRanks() throws IOException {
        Running job = salloc(
                        "-N2",
                        "jrun bash -c 'trap \"echo saved; exit\" USR1; echo ready; while :; do sleep 600 & wait; done'")
                .start()
                .awaitOut("ready", 2);

        user().line("scancel --signal=USR1 1").run().succeeded();

        job.finish().exited(0).printed("ready", "ready", "saved", "saved");
    }

    @Test
    void cancelledRanksHaveTimeToSaveTheirWork() throws IOException {
        script("saver", "trap 'sleep 1; echo saved; exit' TERM; echo ready; while :; do sleep 600 & wait; done");
        Running job = salloc("-N2", "jrun ./saver").start().awaitOut("ready", 2);

        user().line("scancel 1").run().succeeded();

        job.finish().printed("ready", "ready", "saved", "saved");
    }

    @Test
    void killingJrunEndsItsStepWhileTheAllocationGoesOn() throws IOException {
        Running allocation = salloc(
                        "-N2",
                        "jrun " + IDLE + " & " + gate("kill") + "; kill -9 $!; while " + STEPS
                                + "; do sleep 0.1; done; echo stepless; " + gate("end"))
                .start()
                .awaitOut("ready", 2);

        open("kill");

        allocation.awaitOut("stepless");
        assertRanksGoneWithin(5);
        open("end");
        allocation.finish().exited(0);
        // This removes the socket that the killed jrun has left.
        jrun("status").run();
    }

    @Test
    void nodesThatCannotCallBackUseSrunsStreams() throws IOException {
        head.firewall("iif eth0 tcp dport 50000 reject with tcp reset");

        salloc(
                        "-N2",
                        "head -c 300000 /dev/urandom > data; jrun --port 50000 -H node2 cat < data | cmp - data"
                                + " && jrun --port 50000 hostname")
                .run()
                .succeeded()
                .printed("node1", "node2");
    }

    @Test
    void aNodeWithNothingInstalledGetsACopyThroughSrun() throws IOException {
        BareNodeIT.strip(testbed, node2);

        Result result = salloc("-N2", "jrun jrun-hello").run().succeeded();

        assertThat(result.lines()).hasSize(2);
    }

    @Test
    void failuresOfSrunAreExplained() throws IOException {
        jrun("--launcher srun -H node1 true").run().exited(125).says("node1", "SLURM_JOB_ID");
        salloc("-N1", "jrun --launcher srun -H node1,node4 true")
                .run()
                .exited(125)
                .says("node4", "outside a Slurm allocation", "has node1");
        jrun("true")
                .env("SLURM_JOB_ID", 999)
                .env("SLURM_JOB_NODELIST", "node[1-3]")
                .run()
                .exited(125)
                .within(10)
                .says("node\\[1-3\\]: srun failed", "Invalid job id", "--launcher ssh");
    }

    @Test
    void hostsOutsideTheAllocationAreLoggedInTo() throws IOException {
        salloc("-N1", "jrun -H node1,node4 bash -c 'echo $(hostname) ${SSH_CONNECTION+ssh}'")
                .run()
                .succeeded()
                .printed("node1", "node4 ssh");

        loginsBefore++;
    }

    private Command salloc(String options, String script) {
        return user().line("salloc --quiet --job-name=test " + options).bash(script);
    }

    private Command submit(String options, String script) {
        return user().line("sbatch --parsable --job-name=test --output=out " + options)
                .with("--wrap", script);
    }

    private void sbatch(String options, String script) throws IOException {
        submit(options, script).run().succeeded();
        slurm.awaitEmptyQueue();
    }

    private static long logins() throws IOException {
        long total = 0;
        for (Host host : testbed.hosts()) {
            total += host.logins();
        }
        return total;
    }
}
