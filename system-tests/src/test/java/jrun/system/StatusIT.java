package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Command;
import jrun.testbed.Host;
import jrun.testbed.Mpi;
import jrun.testbed.Programs;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

class StatusIT extends ClusterTest {
    @Test
    void showsRanksKeysAndMergedStacksWithoutHarm() throws IOException {
        Running job = job(
                        "-H node1:2,node2:2",
                        "[ $JRUN_RANK = 2 ] && { " + gate("go") + "; }; " + build(Mpi.MPICH_4, "startup")
                                + " none; echo done")
                .start();
        await("three ranks wait", () -> jrun("status").run().out().contains("3 of 4 ranks wait"));
        String id = json("status --json", "j['jobs'][0]['id']");
        assertThat(jrun("status --kvs --stacks", id.substring(0, 4))
                        .run()
                        .succeeded()
                        .out())
                .containsPattern(id + " +starting .* 4 +node\\[1-2]")
                .containsPattern("0-1 +node1 +\\d+[,-]\\d+ +in PMI barrier 1 .* sleeping .*\\d%")
                .containsPattern("2 +node2 +\\d+ +started")
                .contains("PMI_process_mapping")
                .containsPattern("ranks 0-1,3 \\(node\\[1-2]\\)\\s+(main\\s+)?MPI_Init")
                .doesNotContain("\033");
        assertThat(
                        json(
                                "status --json --stacks",
                                "[(r['rank'], r['host'], r['phase'], 'MPI_Init' in (r['stack'] or [])) for r in j['jobs'][0]['ranks'][2:]], len(j['pools'])"))
                .isEqualTo("[(2, 'node2', 'started', False), (3, 'node2', 'in_barrier', True)] " + (RESIDENT ? 1 : 0));
        assertThat(head.guest().line("jrun status").run().succeeded().out()).doesNotContain(id);
        Running watch = jrun("status --watch", id).start().awaitOut(id);
        open("go");
        job.finish().exited(0).printed("done", "done", "done", "done");
        watch.finish().exited(0).says("ended");
        jrun("status", id).run().exited(1).says(id);
    }

    @Test
    @ColdOnly
    void saysWhyThereIsNoStackAndShowsWhatProcHas() throws IOException {
        requirePrograms("gdb", "eu-stack");
        for (Host host : List.of(node2, node3)) {
            host.mount("/dev/null", "/usr/bin/eu-stack");
        }
        node3.mount("/dev/null", "/usr/bin/gdb");
        Running job = job(
                        "-H node1,node2,node3",
                        "exec " + Programs.build(testbed, "linger")
                                + " $([ $JRUN_RANK = 0 ] && echo private || echo open)")
                .start()
                .awaitOut("ready", 3);
        assertThat(jrun("status --stacks").run().succeeded().out())
                .containsPattern("no stack of rank 0 .*ptrace is forbidden")
                .containsPattern("rank 1 \\(node2, pid \\d+\\)\\s+main\\s+\\w*pause")
                .containsPattern("no stack of rank 2 .*install")
                .contains("[linger: sleeping");
        job.signal("TERM").finish().exited(143);
    }

    @Test
    @ColdOnly
    void launchersThatCannotAnswerDoNotHideOtherJobs() throws IOException {
        Running stopped = idleJob("", 1, "");
        Running other = idleJob("", 2, "");
        await("both jobs show", () -> json("status --json", "len(j['jobs'])").equals("2"));
        assertThat(jrun("status").onTerminal().env("TERM", "xterm").run().out()).contains("\033[1m");
        assertThat(jrun("status").onTerminal().env("NO_COLOR", 1).run().out())
                .contains("JOB")
                .doesNotContain("\033");
        jrun("status")
                .env("JRUN_JVM_OPTIONS", "-Djrun.build=another")
                .run()
                .exited(0)
                .says("of build");
        stopped.signal("STOP");
        assertThat(jrun("status").run().exited(0).says("does not answer").out()).containsPattern("0-1 +head");
        stopped.signal("CONT").signal("TERM").finish().exited(143);
        other.signal("TERM").finish().exited(143);
    }

    private String json(String command, String expression) throws IOException {
        String document = jrun(command).run().succeeded().out();
        return Command.of("python3", "-c", "import json, sys; j = json.load(sys.stdin); print(" + expression + ")")
                .run(document)
                .succeeded()
                .out()
                .strip();
    }
}
