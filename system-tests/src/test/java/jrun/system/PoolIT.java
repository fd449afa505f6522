package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.system.harness.Prerequisites;
import jrun.testbed.Command;
import jrun.testbed.LiveProcess;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Resident agents. That a job behaves the same on them is shown by running the other tests in both modes. */
@ColdOnly
class PoolIT extends ClusterTest {
    private static final String NODES = "-H node1,node2";

    @AfterEach
    void down() throws IOException {
        jrun("down").run().exited(0);
    }

    @Test
    void jobsUseThePoolAndAddHostsThatItLacks() throws IOException {
        up();
        long logins = node1.logins();

        jrun("hostname").run().succeeded().printed("node1", "node2");
        jrun("-H node1,node3 hostname").run().succeeded().printed("node1", "node3");
        long added = node3.logins();
        jrun("-H node3 hostname").run().succeeded().printed("node3");

        assertThat(node1.logins()).isEqualTo(logins);
        assertThat(node3.logins()).isEqualTo(added);
    }

    @Test
    void statusShowsThePool() throws IOException {
        up();

        assertThat(jrun("status").run().exited(0).out()).containsPattern("node\\[1[-,]2]|node2");
    }

    @Test
    void coldLeavesThePoolAlone() throws IOException {
        up();

        assertThat(logsIn(jrun("--cold -H node1 true"))).isTrue();
        assertThat(logsIn(jrun("-H node1 true"))).isFalse();
    }

    @Test
    void upHoldsNoneOfTheCallersDescriptors() throws IOException {
        shell("set -o pipefail; jrun up " + NODES + " 2>&1 7>&1 | cat")
                .limit(30)
                .run()
                .exited(0);

        assertThat(node1.agent().isJvm()).isTrue();
    }

    @Test
    void racingUpsMakeOnePool() throws IOException {
        long logins = node1.logins();
        var racers = new ArrayList<Running>();
        for (int i = 0; i < 4; i++) {
            racers.add(jrun("up " + NODES).start());
        }
        for (Running racer : racers) {
            racer.finish().exited(0);
        }
        up();

        assertThat(node1.logins()).isEqualTo(logins + 1);
        assertThat(head.processes()).filteredOn(LiveProcess::isJvm).hasSize(1);
    }

    @Test
    void upFailsAsALaunchDoes() throws IOException {
        node2.startSshd("-o", "DenyUsers=hpc");

        jrun("up " + NODES).run().exited(125).says("node2");

        assertPoolEnds();
    }

    @Test
    void downEndsRunningJobsAndSucceedsWithNoPool() throws IOException {
        up();
        Running job = idleJob(NODES, 2, "");

        jrun("down").run().exited(0);

        assertThat(job.finish().says("down|pool").status()).isNotZero();
        assertPoolEnds();
        jrun("down").run().exited(0);
    }

    @Test
    void keepLeavesAPoolThatEndsWhenIdleAndNotBefore() throws IOException {
        jrun("--keep=2 -H node1 true").run().succeeded();

        assertThat(logsIn(jrun("-H node1 sleep 3"))).isFalse();

        assertPoolEnds();
    }

    @Test
    void anIdlePoolEnds() throws IOException {
        jrun("up --idle 1 " + NODES).run().exited(0);

        assertPoolEnds();
    }

    @Test
    void jobsAtOnceKeepTheirOwnKeysStreamsAndSignals() throws IOException {
        up();
        Path program = build(Mpi.MPICH_4, "allreduce");
        Running bystander = job(NODES, "echo ready; cat; " + gate("go") + "; echo survived")
                .start()
                .awaitOut("ready", 2);
        Running unread =
                shell("jrun " + NODES + " yes | { " + gate("go") + "; }").start();

        Running first = jrun(NODES, program).start();
        Running second = jrun("-H node2,node1", program).start();
        job(NODES, "exit 3").run().exited(3);
        job(NODES, "yes | tr -d '\\n' >&$PMI_FD; sleep 600").run().exited(125);
        idleJob(NODES, 2, "").signal("TERM").finish().exited(143);
        idleJob(NODES, 2, "setsid -f sleep 600").signal("KILL").finish();
        first.finish().exited(0).printed("0 of 2 on node1 sum=1 node=0", "1 of 2 on node2 sum=1 node=1");
        second.finish().exited(0).printed("0 of 2 on node2 sum=1 node=0", "1 of 2 on node1 sum=1 node=1");

        open("go");
        bystander
                .type("mine\n")
                .endInput()
                .finish()
                .succeeded()
                .printed("ready", "ready", "mine", "survived", "survived");
        unread.finish().succeeded();
        assertRanksGoneWithin(5);
    }

    @Test
    void theEnvironmentOfUpDoesNotReachLaterJobs() throws IOException {
        jrun("up -H head,node1").env("STALE", "yes").run().exited(0);

        job("-H head,node1", "echo ${STALE-unset}").run().succeeded().printed("unset", "unset");
    }

    @Test
    void sigtermEndsThePool() throws IOException {
        up();

        head.agent().signal("TERM");

        assertPoolEnds();
    }

    @Test
    void aDeadAgentIsReplaced() throws IOException {
        up();
        node2.agent().kill();
        await("the agent is gone", () -> node2.processes().isEmpty());

        assertThat(logsIn(job(NODES, "hostname >> runs")))
                .as("logs in to node1 again")
                .isFalse();

        assertThat(read("runs").lines()).containsExactlyInAnyOrder("node1", "node2");
    }

    @Test
    void aNodeIsCutOff() throws IOException {
        jrun("up --lost-timeout 2 " + NODES).run().exited(0);
        Running job = idleJob("--lost-timeout 2 " + NODES, 2, "");

        node2.cutOff();

        job.restartClock().finish().exited(125).says("node2").within(15);
        assertRanksGoneWithin(10);
        testbed.repair();
        jrun(NODES + " hostname").run().succeeded().printed("node1", "node2");
        jrun("down").run().exited(0);
        node2.processes().stream()
                .filter(process -> process.commandLine().startsWith("sshd"))
                .forEach(LiveProcess::kill);
    }

    @Test
    void aDeadCoordinatorFailsItsJobOnceAndTheNextIsCold() throws IOException {
        up();
        LiveProcess coordinator = head.agent();
        Running job = idleJob("-H node1", 1, "echo run >> runs");

        coordinator.kill();

        job.finish().exited(125).says("pool|coordinator");
        assertRanksGoneWithin(5);
        assertThat(read("runs")).isEqualTo("run\n");
        assertThat(logsIn(jrun("-H node1 true"))).isTrue();
    }

    @Test
    void aPoolOfAnotherAllocationOrCpuSetIsNotUsed() throws IOException {
        up();
        String cpu = head.agent().status("Cpus_allowed_list");
        Prerequisites.require(cpu.matches(".*[-,].*"), "PoolIT's CPU set", "two processors");

        assertThat(logsIn(jrun("--launcher ssh -H node1 true").env("SLURM_JOB_ID", 8)))
                .isTrue();
        assertThat(logsIn(jrun("-H node1 true").env("PBS_JOBID", "8.head"))).isTrue();
        assertThat(logsIn(user().line("taskset -c " + cpu.split("[-,]")[0] + " jrun -H node1 true")))
                .isTrue();
    }

    @Test
    void anotherUserCannotUseOrEndThePool() throws IOException {
        up();

        head.guest().line("jrun -H node1 id -un").run().succeeded().printed("guest");
        head.guest().line("jrun down").run().exited(0);
        head.guest().line("ls /tmp/jrun-4242").run().exited(2).says("permission denied");

        assertThat(logsIn(jrun("-H node1 true"))).isFalse();
    }

    @Test
    void aFolderThatAnotherUserMadeFirstIsNotTrusted() throws IOException {
        head.alter("rm -rf /tmp/jrun-4242; install -d -m 777 -o guest /tmp/jrun-4242", "rm -rf /tmp/jrun-4242");

        jrun("up " + NODES).run().exited(125).says("/tmp/jrun-4242", "own|yours");
        jrun(NODES + " hostname").run().exited(0).printed("node1", "node2");

        assertThat(head.path("/tmp/jrun-4242")).isEmptyDirectory();
        testbed.repair();
    }

    @Test
    void anotherUsersSocketIsNotTrusted() throws IOException {
        head.guest().line("jrun up " + NODES).run().exited(0);
        head.alter(
                "rm -rf /tmp/jrun-4242; chmod -R a+rwX /tmp/jrun-4243; ln -s jrun-4243 /tmp/jrun-4242",
                "rm /tmp/jrun-4242; chmod -R go= /tmp/jrun-4243");

        jrun("-H node1 id -un").run().exited(0).printed("hpc");

        testbed.repair();
        head.guest().line("jrun down").run().exited(0);
    }

    /** A leak of one thread or descriptor in each job shows here. The benchmark runs 5,000 jobs to find slower ones. */
    @Test
    void resourcesStayFlat() throws Exception {
        up();
        List<LiveProcess> daemons = List.of(head.agent(), node1.agent());
        runJobs(20);
        var descriptors = List.of(daemons.get(0).descriptors(), daemons.get(1).descriptors());
        var threads = daemons.stream().map(LiveProcess::threads).toList();

        runJobs(60);

        for (int i = 0; i < daemons.size(); i++) {
            assertThat(daemons.get(i).descriptors()).isLessThan(descriptors.get(i) + 10);
            assertThat(daemons.get(i).threads()).isLessThan(threads.get(i) + 15);
        }
        LiveProcess agent = daemons.getLast();
        assertThat(agent.residentMegabytes()).isLessThan(80);
        double busy = agent.cpuSeconds();
        Thread.sleep(2000);
        assertThat(agent.cpuSeconds() - busy).as("an idle agent's CPU seconds").isLessThan(0.1);
    }

    private void up() throws IOException {
        jrun("up " + NODES).run().exited(0);
    }

    private void runJobs(int count) throws IOException {
        shell("seq " + count + " | xargs -P 4 -I {} jrun " + NODES + " echo {}")
                .run()
                .succeeded()
                .printed(eachRank(2 * count, line -> "" + (line / 2 + 1)));
    }

    /** Runs a job, and tells whether it had to log in to node1. */
    private boolean logsIn(Command job) throws IOException {
        long before = node1.logins();
        job.run().exited(0);
        return node1.logins() > before;
    }

    private void assertPoolEnds() throws IOException {
        await("the pool ends", () -> testbed.processes().isEmpty());
    }
}
