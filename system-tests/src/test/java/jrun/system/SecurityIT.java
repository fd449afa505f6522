package jrun.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import jrun.system.harness.ClusterTest;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Result;
import jrun.testbed.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The promises of docs/security.md. The intruder is the second user on node3, and calls only the jrun under test. */
@ColdOnly
class SecurityIT extends ClusterTest {
    private static final int PORT = 7000;
    private static final String CONNECT = "exec 3<>/dev/tcp/head/" + PORT + " || exit 9; ";

    @Test
    void strangersAtThePortNeitherJoinNorStallNorEndAJob() throws IOException {
        Running job = launchThatWaitsForNode2();
        for (String input : List.of(
                "true",
                "printf 'GET / HTTP/1.0\\r\\n\\r\\n'",
                "head -c 100000 /dev/urandom",
                "head -c 1000 /dev/zero",
                "printf '\\x7f\\xff\\xff\\xff'; head -c 50M /dev/zero",
                "printf '\\xff\\xff\\xff\\xff'; head -c 1000 /dev/zero")) {
            node3.guest().bash(CONNECT + "(" + input + ") >&3; exit 0").run().exited(0);
        }
        Running idle = node3.guest()
                .bash("ulimit -n 2000; for i in {1..1000}; do exec {fd}<>/dev/tcp/head/" + PORT
                        + " || exit; done; echo open; read")
                .start()
                .awaitOut("open");

        assertUnharmed(job);

        idle.endInput().finish();
    }

    @Test
    void aReplayedCheckInIsTurnedAway() throws IOException {
        Capture capture = startCapture();
        Running job = launchThatWaitsForNode2();
        await("node1 checks in", () -> capture.sentTo(PORT).length > 0 && capture.isQuiet());
        Path recording = Files.write(dir.resolve("recording"), capture.sentTo(PORT));
        capture.stop();

        // An agent that had been let in would be kept waiting, like node1's.
        Result replay = node3.guest()
                .bash(CONNECT + "cat " + recording + " >&3; timeout 20 cat <&3 > /dev/null")
                .run();

        assertThat(replay.status()).as("the connection is closed or reset").isIn(0, 1);
        assertUnharmed(job);
    }

    @Test
    void aCaptureShowsNeitherEnvironmentNorStreams() throws IOException {
        Capture capture = startCapture();

        job("--port " + PORT + " -H node1", "echo $TOKEN private-argument; cat")
                .env("TOKEN", "private-variable")
                .run("private-input\n")
                .succeeded()
                .printed("private-variable private-argument", "private-input");

        await("the job is captured", () -> capture.sentTo(PORT).length > 0 && capture.isQuiet());
        capture.stop();
        assertThat(Files.readString(capture.file(), ISO_8859_1)).doesNotContain("private-");
    }

    @Test
    void theSecretIsInNoArgumentVariableFileOrLog() throws IOException {
        // The secret is whatever differs between two launches in what jrun writes to ssh.
        Path tap = script("tap", "exec ssh \"$@\" < <(exec tee -a \"$TAPPED\")");
        String options = "--verbose --ssh-command " + tap + " -H node1";
        jrun(options + " true").env("TAPPED", dir.resolve("first")).run().exited(0);
        Running job = job(options, "echo ready; " + gate("go"))
                .env("TAPPED", dir.resolve("second"))
                .start()
                .awaitOut("ready");

        var exposed = new StringBuilder(Files.readString(testbed.area().resolve("node1.log")));
        testbed.processes().forEach(process -> exposed.append(process).append(process.environment()));
        for (Path file : testbed.temporaryFiles()) {
            exposed.append(file).append(Files.isRegularFile(file) ? Files.readString(file, ISO_8859_1) : "");
        }
        open("go");
        exposed.append(job.finish().exited(0).err());

        List<String> pieces =
                piecesThatDiffer(Files.readAllBytes(dir.resolve("first")), Files.readAllBytes(dir.resolve("second")));
        assertThat(pieces).isNotEmpty().noneMatch(exposed.toString()::contains);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo 'no command here'",
                "yes | tr -d '\\n'",
                "echo cmd=init pmi_version=1 pmi_subversion=1; echo cmd=put; head -c 100000 /dev/urandom"
            })
    void badPmiInputFailsItsJob(String input) throws IOException {
        job("-H node1,node2", "[ $JRUN_RANK = 1 ] && (" + input + ") >&$PMI_FD 2> /dev/null; sleep 600")
                .run()
                .exited(125)
                .says("rank 1", "node2", "PMI")
                .within(20);
    }

    /** The port is sure to be open while an agent has yet to check in. */
    private Running launchThatWaitsForNode2() throws IOException {
        atLogin(node2, "touch " + dir.resolve("waiting") + "; " + gate("node2"));
        Running job = job("--connect-timeout 60 --port " + PORT + " -H node1,node2", WHERE)
                .start();
        await("the launch is under way", () -> Files.exists(dir.resolve("waiting")));
        await(
                "the port is open",
                () -> !user().line("ss -Hltn sport = " + PORT).run().out().isEmpty());
        return job;
    }

    private void assertUnharmed(Running job) throws IOException {
        open("node2");
        job.restartClock().finish().succeeded().printed("0 node1", "1 node2").within(15);
    }

    private Capture startCapture() throws IOException {
        requirePrograms("tcpdump");
        return new Capture(head, dir.resolve("packets"));
    }

    /** Stretches of {@code second} that are unlike {@code first}, each as it is, in hex and in Base64. */
    private static List<String> piecesThatDiffer(byte[] first, byte[] second) {
        int length = 12;
        var pieces = new ArrayList<String>();
        for (int start = 0; start + length <= Math.min(first.length, second.length); start++) {
            if (IntStream.range(start, start + length)
                            .filter(i -> first[i] == second[i])
                            .count()
                    <= 2) {
                byte[] piece = Arrays.copyOfRange(second, start, start + length);
                pieces.add(new String(piece, ISO_8859_1));
                pieces.add(HexFormat.of().formatHex(piece));
                pieces.add(Base64.getEncoder().encodeToString(piece));
            }
        }
        return pieces;
    }
}
