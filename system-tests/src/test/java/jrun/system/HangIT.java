package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Programs;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

/** Hang reports and time limits. A report takes ten seconds to come, so the jobs that wait for one run side by side. */
class HangIT extends ClusterTest {
    private static final String CONTACT_PMI =
            "echo cmd=init pmi_version=1 pmi_subversion=1 >&$PMI_FD; read -r _ <&$PMI_FD;"
                    + " echo cmd=barrier_in >&$PMI_FD; read -r _ <&$PMI_FD\n";

    @Test
    @ColdOnly
    void stalledJobsAreReportedAndHealthyOnesAreNot() throws IOException {
        Path mpich = build(Mpi.MPICH_4, "startup");
        Path openMpi = build(Mpi.OPEN_MPI_4, "startup");
        Path linger = Programs.build(testbed, "linger");
        node2.firewall("tcp dport 7001 drop");
        atLogin(node4, gate("login"));
        Running states = job("-H node1:3,node2:2", """
                        case $JRUN_RANK in
                          1) exec sleep 600;;
                          2) kill -STOP $$;;
                          3) exec %s blocked;;
                          4) exec nice -19 sh -c 'while :; do :; done';;
                        esac
                        exec %s none""".formatted(linger, mpich)).start();
        Running late = job("-H node1:2,node3", lateRank(2, openMpi)).start();
        Running login = jrun("--connect-timeout 60 -H node1,node4 true").start();
        Running walled = job(
                        "-H node1,node2",
                        CONTACT_PMI + "[ $JRUN_RANK = 1 ] && exec sleep 600; " + linger + " connecting "
                                + node2.address() + " 7001; :")
                .start();
        List<Running> healthy = List.of(
                jrun("-H node1,node2", mpich, "first-works", 13).start(),
                jrun("-np 2", openMpi, "all-work", 13).start(),
                jrun("-H node1,node2 sleep 13").start());

        states.awaitErr("no progress");
        login.awaitErr("no progress");
        open("login");
        login.finish().exited(0).says("1 of 2 hosts", "login to node4");
        walled.awaitErr("connecting")
                .signal("TERM")
                .finish()
                .exited(143)
                .says("rank 0 \\(node1, pid \\d+\\) is stuck connecting to node2", "port 7001", "firewall");
        late.awaitErr("no progress");
        for (Running job : healthy) {
            job.finish().succeeded().printed();
        }
        open("go");
        Result result = late.finish()
                .exited(0)
                .says(
                        "2 of 3 ranks wait in PMI barrier 1",
                        "rank 2 \\(node3, pid \\d+\\) has not contacted PMI for \\d+ s");
        assertThat(result.err()).containsOnlyOnce("no progress");
        states.signal("TERM")
                .finish()
                .exited(143)
                .says(
                        "1 of 5 ranks",
                        "rank 1 .*sleeping",
                        "rank 2 .*stopped",
                        "rank 3 .*blocked on disk",
                        "rank 4 .*running");
    }

    @Test
    @ColdOnly
    void timeLimitsEndOnlyWhatTheyShould() throws IOException {
        Running late = job("--init-timeout 6 -H node1,node2", lateRank(1, build(Mpi.MPICH_4, "startup")))
                .start();
        Running overdue = jrun("--timeout 6 -H node1,node2 sleep 600").start();
        Running plain = job("--init-timeout 3", gate("go")).start();
        Running working = job("--init-timeout 3", CONTACT_PMI + gate("go")).start();
        late.finish()
                .exited(124)
                .says("init-timeout", "1 of 2 ranks", "rank 1 \\(node2", "rank 0 .*\\s+(main\\s+)?MPI_Init");
        overdue.finish().exited(124).says("time limit", "ranks 0-1 \\(node\\[1-2]\\)", "nanosleep");
        open("go");
        plain.finish().succeeded();
        working.finish().succeeded();
    }

    @Test
    void aTerminalShowsProgressAndCtrlCExplainsTheWait() throws IOException {
        Running terminal = job("-H node1,node2", lateRank(1, build(Mpi.MPICH_4, "startup")))
                .onTerminal()
                .start();
        terminal.awaitOut("1 of 2 ranks waits in PMI barrier 1", 3);
        assertThat(terminal.out()).doesNotContain("\n");
        assertThat(terminal.type("\3").finish().exited(130).out())
                .containsPattern("\r\033\\[Kjrun: interrupted")
                .containsPattern("rank 1 \\(node2, pid \\d+\\) has not contacted PMI");
    }

    private String lateRank(int rank, Path program) {
        return "if [ $JRUN_RANK = " + rank + " ]; then " + gate("go") + "; fi; exec " + program + " none";
    }
}
