package jrun.bootstrap.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the installed ssh where a socket is enough to make it fail. The rest is recorded from OpenSSH 9.2. */
class SshErrorsTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            denied       | DENIED       | sshd offers publickey,keyboard-interactive
            too-many     | DENIED       | too many keys
            changed      | KEY_CHANGED  | the old key is at /home/user/.ssh/known_hosts:2
            revoked      | KEY_REVOKED  | ''
            unknown-key  | KEY_UNKNOWN  | known_hosts
            unknown-host | UNKNOWN_HOST | ''
            jump-refused | REFUSED      | stdio forwarding failed
            no-cipher    | SSH_FAILED   | no matching cipher found
            """)
    void explainsARecording(String name, Cause cause, String detail) throws IOException {
        try (InputStream recording = getClass().getResourceAsStream(name + ".txt")) {
            LoginFailure failure = SshErrors.explain(new String(recording.readAllBytes(), UTF_8));

            assertThat(failure.kind()).isEqualTo(cause);
            assertThat(failure.detail()).contains(detail).doesNotContain("\r");
            assertThat(failure.detail().isEmpty()).isEqualTo(detail.isEmpty());
        }
    }

    @Test
    void aPortThatNobodyListensOn() throws IOException {
        try (var bound = new Socket()) {
            bound.bind(new InetSocketAddress(LOOPBACK, 0));

            assertThat(cause(ssh(bound.getLocalPort(), 60))).isEqualTo(Cause.REFUSED);
        }
    }

    @Test
    void aServerThatSaysNothing() throws IOException {
        try (var server = new ServerSocket(0, 1, LOOPBACK)) {
            assertThat(cause(ssh(server.getLocalPort(), 1))).isEqualTo(Cause.TIMED_OUT);
        }
    }

    @Test
    void aServerThatHangsUp() throws IOException {
        try (var server = new ServerSocket(0, 1, LOOPBACK)) {
            server.setSoTimeout(60_000);
            Process ssh = ssh(server.getLocalPort(), 60);
            try (Socket client = server.accept()) {
                client.shutdownOutput();

                assertThat(cause(ssh)).isEqualTo(Cause.RESET);
            }
        }
    }

    private static Process ssh(int port, int seconds) throws IOException {
        return new ProcessBuilder(
                        "ssh",
                        "-F/dev/null",
                        "-oBatchMode=yes",
                        "-oConnectTimeout=" + seconds,
                        "-p" + port,
                        "127.0.0.1",
                        "true")
                .start();
    }

    private static Cause cause(Process ssh) throws IOException {
        return SshErrors.explain(new String(ssh.getErrorStream().readAllBytes(), UTF_8))
                .kind();
    }
}
