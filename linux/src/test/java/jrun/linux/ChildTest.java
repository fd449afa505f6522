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

    private static Ended run(String script) throws IOException {
        Fd.Pair pipe = Fd.pipe();
        int nothing = Fd.openNull();
        Child child = Child.start(
                "/bin/sh",
                List.of("sh", "-c", script),
                Map.of("PATH", "/usr/bin:/bin"),
                "/",
                nothing,
                pipe.write(),
                nothing);
        Fd.close(nothing);
        Fd.close(pipe.write());
        try (InputStream output = FdStreams.input(pipe.read())) {
            return new Ended(child.await(), OsText.decode(output.readAllBytes()));
        } finally {
            child.reap();
        }
    }
}
