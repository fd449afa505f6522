package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Mpi;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;

class DebuggingIT extends ClusterTest {
    @Test
    void timingTraceAndLogTellTheSameLaunch() throws IOException {
        jrun("--verbose --timing --trace t.json -H node1,node2", build(Mpi.MPICH_4, "startup"), "none")
                .run()
                .exited(0)
                .says("node2 rank 1: cmd=barrier_in", "past PMI barrier 1 .* ms +node[12]");
        shell("""
                        python3 - <<'END'
                        import json
                        events = json.load(open("t.json"))["traceEvents"]
                        print(*sorted(e["args"]["name"] for e in events if e["ph"] == "M"), sep=",")
                        print(sum(e["name"] == "in PMI barrier 1" and e["dur"] >= 0 for e in events))
                        print(sum(e["name"] == "cmd=finalize" for e in events))
                        END""").run().succeeded().printed("agent,agent,node1,node2,rank 0,rank 1", "2", "2");
        jrun("--trace none/t.json touch ran").run().exited(2).says("none/t.json");
        assertThat(dir.resolve("ran")).doesNotExist();
        jrun("--trace /dev/full true").run().exited(125).says("/dev/full");
    }

    @Test
    @ColdOnly
    void debugPrintsTheBacktraceOfACrashAndNothingElse() throws IOException {
        requirePrograms("gdb");
        Running crash = jrun("-debug -H node1,node2", build(Mpi.MPICH_4, "misbehave"), 1, "segfault")
                .start();
        script("app", "printf '[%s]\\n' \"$@\" $SHELL; cat; exit $STATUS");
        jrun("-debug STATUS=0 ./app", "a b", "", "$HOME `id` '\" > *")
                .env("SHELL", "/bin/tcsh")
                .run("input\n")
                .succeeded()
                .printed("[a b]", "[]", "[$HOME `id` '\" > *]", "[/bin/tcsh]", "input");
        jrun("-debug STATUS=3 ./app").run().exited(3).omits("#0");
        crash.finish()
                .exited(139)
                .says("rank 1: #\\d+ .* main ", "rank 1 on node2")
                .omits("rank 0: #");
    }

    @Test
    @ColdOnly
    void oneRankGetsAnInteractiveGdb() throws IOException {
        requirePrograms("gdb");
        Running session = job("--debug-rank 1 -H node1,node2", "echo up $JRUN_RANK; " + gate("go"))
                .start();
        session.awaitOut("(gdb) ").type("run\n").awaitOut("up 1").signal("INT").awaitOut("SIGINT");
        open("go");
        assertThat(session.type("print 6 * 7\ncontinue\n")
                        .endInput()
                        .finish()
                        .exited(0)
                        .out())
                .contains("= 42", "exited normally");
    }

    @Test
    @ColdOnly
    void xtermRunsRanksOrSaysWhatIsMissing() throws IOException {
        requirePrograms("xterm", "Xvfb");
        node2.mount("/dev/null", "/usr/bin/xterm");
        jrun("-xterm -H node2 DISPLAY=:7 true").run().exited(125).says("node2", "xterm is not installed", "-debug");
        jrun("-xterm true").run().exited(125).says("DISPLAY");
        Running server =
                user().line("Xvfb -displayfd 1 -nolisten tcp -noreset").start().awaitOut("\n");
        try {
            job("-xterm -np 2", "[ -t 1 ] && " + build(Mpi.MPICH_4, "startup") + " none && exit $((JRUN_RANK * 3))")
                    .env("DISPLAY", ":" + server.out().strip())
                    .run()
                    .exited(3)
                    .says("rank 1");
        } finally {
            server.signal("TERM").finish();
            Files.deleteIfExists(head.path("/tmp/.X11-unix"));
        }
    }
}
