package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import jrun.testbed.Mpi;
import jrun.testbed.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a program has printed is seen while it runs and after it dies, and plain programs still see a pipe. */
@ColdOnly
class LastWordsIT extends ClusterTest {
    @ParameterizedTest
    @CsvSource({
        "OPEN_MPI_4, '', abort, 7",
        "OPEN_MPI_5, '', crash, 139",
        "OPEN_MPI_4, ./wrapper, crash, 139",
        "OPEN_MPI_4, ./opaque, abort, 7",
        "OPEN_MPI_5, ./opaque, abort, 7",
        "MPICH_4, ./wrapper, abort, 7"
    })
    void linesBeforeTheEnd(Mpi library, String wrapper, String end, int status) throws IOException {
        Files.copy(build(library, "lastwords"), dir.resolve("solver"), StandardCopyOption.COPY_ATTRIBUTES);
        script("wrapper", "\"$@\"");
        script("opaque", "$(echo revlos/. | rev) $2");

        Result result =
                jrun(("-H node1 " + wrapper).strip() + " ./solver " + end).run().exited(status);

        assertThat(result.lines()).contains("bad input");
        assertThat(library == Mpi.MPICH_4 || result.lines().contains("reading")).isTrue();
    }

    @Test
    void linesBeforeACrashThatComesBeforeMpiInit() throws IOException {
        script("run", "SOLVER=" + build(Mpi.OPEN_MPI_4, "lastwords") + "\ncd /\nnice \"$SOLVER\" early");

        jrun("-H node1 ./run").run().exited(139).printed("reading");
    }

    @Test
    void progressShowsAsItIsPrintedInEachLanguage() throws IOException {
        requirePrograms("mpif90.openmpi", "gfortran");
        Files.copy(Checkout.ROOT.resolve("system-tests/programs/lastwords.f90"), dir.resolve("solver.f90"));
        user().line("mpif90.openmpi -o fortran solver.f90").run().succeeded();
        file("model.py", "from mpi4py import MPI\n");
        file("solver.py", "import time, model\nprint('bad input')\ntime.sleep(600)\n");

        for (String program :
                List.of(build(Mpi.OPEN_MPI_4, "lastwords") + " hang", "./fortran", "/usr/bin/python3 solver.py")) {
            jrun("-H node1 " + program)
                    .limit(20)
                    .start()
                    .awaitOut("bad input")
                    .signal("TERM")
                    .finish()
                    .exited(143);
        }
    }

    @Test
    void plainProgramsSeeAPipeEvenWhenTheyNameAnMpiProgram() throws IOException {
        requirePrograms("git");
        Files.copy(build(Mpi.OPEN_MPI_4, "lastwords"), dir.resolve("solver"), StandardCopyOption.COPY_ATTRIBUTES);
        file("a b", "");

        shell("jrun -H node1 ls ./solver 'a b'; jrun -H node1 sh -c 'ls . | cat; ls'")
                .run()
                .succeeded()
                .printed("./solver", "a b", "a b", "solver", "a b", "solver");
        shell("git init -q . && git -c user.name=a -c user.email=a commit -q --allow-empty -m first"
                        + " && jrun -H node1 git log --oneline > seen && git log --oneline | cmp - seen")
                .env("TERM", "xterm")
                .run()
                .succeeded();
    }

    @Test
    void theOptionChoosesAndATerminalChangesNoByte() throws IOException {
        byte[] bytes = new byte[1_000_000];
        new Random(1).nextBytes(bytes);
        Files.write(dir.resolve("data"), bytes);

        shell("jrun --stdout terminal -H node1 sh -c 'test -t 1 && cat data' | cmp - data")
                .run()
                .succeeded();
        jrun("--stdout pipe -H node1", build(Mpi.OPEN_MPI_4, "lastwords"), "crash")
                .run()
                .exited(139)
                .printed();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec > >(sleep 4; sort); seq 1000",
                "(sleep 2; seq 1000) &",
                "exec > >(sort); sleep 600 & seq 1000"
            })
    void outputThatAChildFinishesIsWaitedFor(String script) throws IOException {
        assertThat(job("-H node1", script).run().exited(0).lines()).hasSize(1000);
    }

    @Test
    void aFilterThatWritesElsewhereFinishesToo() throws IOException {
        job("-H node1", "exec > >(exec > sorted 2>&1; sleep 1; sort); seq 1000")
                .run()
                .succeeded();

        assertThat(read("sorted").lines()).hasSize(1000);
    }

    @Test
    void aChildThatOnlyHoldsTheStreamIsEndedAloud() throws IOException {
        job("-H node1,node2", "sleep 600 & echo done")
                .run()
                .exited(0)
                .printed("done", "done")
                .says("node\\[1-2].*ended them: sleep")
                .within(20);
    }
}
