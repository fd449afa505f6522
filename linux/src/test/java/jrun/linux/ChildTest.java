package jrun.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildTest {
    private record Ended(ExitStatus status, String output) {}

    @Test
    void aSignalIsToldFromTheExitCodeThatLooksLikeIt() throws IOException {
        assertThat(run("exit 139").status).isEqualTo(new ExitStatus(139, 0));
        assertThat(run("kill -TERM $$").status).isEqualTo(new ExitStatus(0, Signals.TERM));
    }

    @Test
    void nothingOfThisProcessIsInherited() throws IOException {
        assertThat(run("ls /proc/$$/fd; :").output).isEqualTo("0\n1\n2\n");
        assertThat(run("exec grep -E 'Sig(Ign|Blk)' /proc/self/status").output)
                .isEqualTo("SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
    }

    @Test
    void aMissingProgramIsAnErrorHereAndNotAnExitCode() {
        assertThatThrownBy(() -> Child.start("/nonexistent", List.of("x"), Map.of(), "/"))
                .isInstanceOf(SystemCallException.class)
                .hasMessageStartingWith("execve: ");
    }

    @Test
    void attributesChangeTheChildAndNotThisProcess() throws IOException {
        long own = Limit.OPEN_FILES.soft();
        var attributes =
                new ChildAttributes(0x3F, 19, List.of(new ChildAttributes.Bound(Limit.OPEN_FILES, 50, 60)), null);

        assertThat(run("umask; nice; ulimit -Sn; ulimit -Hn", attributes).output)
                .isEqualTo("0077\n19\n50\n60\n");
        assertThat(Limit.OPEN_FILES.soft()).isEqualTo(own);
    }

    private static Ended run(String script) throws IOException {
        return run(script, ChildAttributes.INHERITED);
    }

    private static Ended run(String script, ChildAttributes attributes) throws IOException {
        Fd.Pair pipe = Fd.pipe();
        int nothing = Fd.openNull();
        Child child = Child.start(
                "/bin/sh",
                List.of("sh", "-c", script),
                Map.of("PATH", "/usr/bin:/bin"),
                "/",
                new int[] {nothing, pipe.write(), nothing},
                attributes);
        Fd.close(nothing);
        Fd.close(pipe.write());
        try (InputStream output = FdStreams.input(pipe.read())) {
            return new Ended(child.await(), OsText.decode(output.readAllBytes()));
        } finally {
            child.reap();
        }
    }
}
