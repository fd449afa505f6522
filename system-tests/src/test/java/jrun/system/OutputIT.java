package jrun.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import jrun.system.harness.ClusterTest;
import jrun.testbed.Host;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ranks' stdout and stderr. */
class OutputIT extends ClusterTest {
    @Test
    void megabyteLinesNeverTear() throws IOException {
        for (int rank = 0; rank < 4; rank++) {
            file(rank, (String.valueOf(rank).repeat(1_000_000) + "\n").repeat(4));
        }

        job("-H head,node1:2,node2", "exec cat $JRUN_RANK")
                .run()
                .succeeded()
                .printed(eachRank(16, line -> String.valueOf(line % 4).repeat(1_000_000)));
    }

    @Test
    void shortLinesKeepTheirOrderWhenBothStreamsShareAPipe() throws IOException {
        script("count", "seq -f \"$JRUN_RANK %.0f\" 50000 >&$((JRUN_RANK % 2 + 1))");

        List<String> lines = shell("set -o pipefail; jrun -H head,node1:2,node2 ./count 2>&1 | cat")
                .run()
                .succeeded()
                .lines();

        assertThat(lines).hasSize(200_000);
        for (String rank : List.of("0 ", "1 ", "2 ", "3 ")) {
            assertThat(lines.stream().filter(line -> line.startsWith(rank)))
                    .isEqualTo(eachRank(50_000, i -> rank + (i + 1)));
        }
    }

    @Test
    void linesWrittenInTwoPartsStayWhole() throws IOException {
        job(
                        "-np 10 -H node1,node2",
                        "for i in {1..15}; do printf 'step ...'; sleep 0.$((25 + JRUN_RANK * 2)); echo ' done'; done")
                .run()
                .succeeded()
                .printed(eachRank(150, _ -> "step ... done"));
    }

    @Test
    void aLineStaysWholeWhileAnotherRankFloodsEitherStream() throws IOException {
        script("rank", """
        if [ $JRUN_RANK = 0 ]; then printf 'step ...'; sleep 0.3; touch open; sleep 2; echo ' done'; exit; fi
        until [ -e open ]; do sleep 0.05; done; yes | head -c 50M >&$JRUN_RANK""");

        shell("jrun -H node1:3 ./rank 2>&1 | uniq").run().succeeded().printed("step ... done", "y");
    }

    @Test
    void hundredsOfRanksWithLinesOfMegabytes() throws IOException {
        file("line", "x".repeat(4_000_000));
        // The heap is a fifth of what the lines add up to.
        script("rank", "cat line; echo");

        shell("set -o pipefail; jrun -H head:160 ./rank | awk '{ print length }' | uniq -c")
                .env("JRUN_JVM_OPTIONS", "-Xmx128m")
                .limit(120)
                .run()
                .succeeded()
                .printed("    160 4000000");
    }

    @Test
    void largeOutputsAreFolded() throws IOException {
        shell("jrun --fold -f ../hosts sh -c 'seq 4000000; [ $JRUN_RANK != 3 ] || echo odd' > folded;"
                        + " grep -v '^[0-9]' folded; sed -n 2,4000001p folded | cmp - <(seq 4000000); wc -l < folded")
                .run()
                .succeeded()
                .printed("--- node[1-3] (ranks 0-2) ---", "--- node4 (rank 3) ---", "odd", "8000003");
    }

    @Test
    void anOutputFolderHoldsOneRun() throws IOException {
        job("--output-dir logs -H node1:3", "echo first; touch logs/notes")
                .run()
                .succeeded();
        Running second = job("--output-dir logs -H node1", "touch started; " + gate("go"))
                .start()
                .awaitFile(dir.resolve("started"));

        jrun("--output-dir logs -H node1:2 true").run().exited(125).says("logs", "another job");
        open("go");

        second.finish().succeeded();
        shell("ls logs").run().printed("notes", "rank.0.stderr", "rank.0.stdout");
    }

    @Test
    void binaryOutputIsExact() throws IOException {
        byte[] bytes = new byte[8_000_000];
        new Random(1).nextBytes(bytes);
        // Longer than any line that is kept whole, and with no newline at the end.
        Arrays.fill(bytes, 3_000_000, bytes.length, (byte) 0xFF);
        Files.write(dir.resolve("data"), bytes);

        shell("jrun -H node1 cat data > copy && cmp data copy").run().succeeded();
    }

    @Test
    void aPromptAppearsBeforeItIsAnswered() throws IOException {
        Running job = job("-H node1", "printf 'Size? '; read size; echo got $size")
                .start()
                .awaitOut("Size? ");

        job.type("12\n").finish().succeeded().printed("Size? got 12");
    }

    @Test
    void nothingIsLostAtACrash() throws IOException {
        Result result =
                job("-H node1", "seq 200000; printf last; kill -SEGV $$").run().exited(139);

        assertThat(result.lines()).hasSize(200_001).endsWith("200000", "last");
    }

    @Test
    void aSlowReaderSlowsTheRanks() throws Exception {
        Running job = shell("set -o pipefail; jrun -H node1 head -c 200M /dev/zero | { " + gate("read") + "; wc -c; }")
                .start();
        await("the rank writes", () -> ranks().size() == 1 && ranks().getFirst().bytesWritten() > 0);
        Thread.sleep(1500);

        assertThat(ranks()).singleElement().matches(rank -> rank.bytesWritten() < 64_000_000, "is held back");

        open("read");
        job.finish().succeeded().printed("" + (200 << 20));
    }

    @Test
    void aReaderThatLeavesEndsTheJobQuietly() throws IOException {
        shell("jrun -H head,node1 yes | head -1").run().succeeded().printed("y").within(20);
    }

    @Test
    void outputIsAppendedWhereTheShellLeftOff() throws IOException {
        shell("{ echo before; jrun -H node1 echo during; echo after; } > log; cat log")
                .run()
                .succeeded()
                .printed("before", "during", "after");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"-l|[%d]", "--tag-output|[1,%d]<%s>:"})
    void labels(String option, String label) throws IOException {
        Result result = job(option + " -H node1,node2", "printf 'a\\nb\\n'; echo c >&2")
                .run()
                .exited(0);

        result.printed(eachRank(4, line -> label.formatted(line / 2, "stdout") + (line % 2 == 0 ? " a" : " b")));
        assertThat(result.err().lines())
                .containsExactlyInAnyOrderElementsOf(eachRank(2, rank -> label.formatted(rank, "stderr") + " c"));
    }

    @Test
    void aFileForEachRankAndStream() throws IOException {
        job("--output-dir logs/new -H node1,node2", "echo out$JRUN_RANK; echo err$JRUN_RANK >&2")
                .run()
                .succeeded()
                .printed();

        shell("find logs/new -type f -exec grep -c . {} \\; -exec cat {} \\;")
                .run()
                .printed("1", "1", "1", "1", "out0", "out1", "err0", "err1");
    }

    @Test
    void identicalOutputIsFolded() throws IOException {
        Result result = job("--fold -f ../hosts", "[ $(hostname) = node4 ] && echo odd || echo same")
                .run()
                .succeeded();

        assertThat(result.out())
                .containsOnlyOnce("same")
                .containsSubsequence("node[1-3]", "same")
                .containsSubsequence("node4", "odd");
    }

    @Test
    void aFullDiskUnderStdout() throws IOException {
        Result result = shell("jrun -H node1 echo result > /dev/full").run().says("space|full");

        assertThat(result.status()).isNotZero();
    }

    @Test
    void aFullDiskUnderTheOutputFolder() throws IOException {
        Path logs = folder("logs");
        for (Host host : List.of(head, node1)) {
            host.alter("mount -t tmpfs -o size=64k tmpfs " + logs, "umount " + logs);
        }

        Result result = jrun("--output-dir logs -H node1 seq 100000").run().says("space|full", "logs");

        assertThat(result.status()).isNotZero();
    }
}
