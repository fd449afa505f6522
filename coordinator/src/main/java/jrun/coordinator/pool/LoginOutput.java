package jrun.coordinator.pool;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import jrun.bootstrap.install.AgentInstaller;
import jrun.bootstrap.shell.RemoteShell;
import jrun.bootstrap.shell.Tail;
import jrun.linux.OsText;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.Ticket;

/**
 * A login's stdout: noise from the shell's start-up files, a request for a copy if there is no agent, and then the
 * protocol if the agent found no way by TCP.
 */
final class LoginOutput {
    private static final byte[] MARK = OsText.encode(Ticket.TUNNEL_MARK);
    private static final int LONGEST_LINE = 4096;

    private final RemoteShell shell;
    private final Switchboard pool;
    private final long lostMillis;
    private final Runnable onLoggedIn;
    private final AgentInstaller delivery;
    private final Tail noise = new Tail();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    LoginOutput(RemoteShell shell, Switchboard pool, long lostMillis, AgentInstaller delivery, Runnable onLoggedIn) {
        this.delivery = delivery;
        this.shell = shell;
        this.pool = pool;
        this.lostMillis = lostMillis;
        this.onLoggedIn = onLoggedIn;
    }

    String noise() {
        return noise.text();
    }

    void readToEnd() {
        byte[] buffer = new byte[1024];
        // Only sshj's shell exists just when the login has succeeded. ssh's shows it by its first output.
        boolean loggedIn = shell.ports()[0] != 0;
        if (loggedIn) {
            onLoggedIn.run();
        }
        int matched = 0;
        for (int count = read(buffer); count >= 0; count = read(buffer)) {
            if (!loggedIn) {
                loggedIn = true;
                onLoggedIn.run();
            }
            for (int i = 0; i < count; i++) {
                if (buffer[i] == MARK[matched]) {
                    matched++;
                } else {
                    matched = buffer[i] == MARK[0] ? 1 : 0;
                }
                if (matched == MARK.length) {
                    tunnel(ByteBuffer.wrap(buffer, i + 1, count - i - 1));
                    return;
                }
                line.write(buffer[i]);
                if (buffer[i] == '\n' || line.size() == LONGEST_LINE) {
                    endLine();
                }
            }
        }
        endLine();
    }

    private void endLine() {
        byte[] bytes = line.toByteArray();
        line.reset();
        String text = OsText.decode(bytes);
        if (text.startsWith(AgentInstaller.PREFIX)) {
            delivery.heard(text.substring(AgentInstaller.PREFIX.length()).strip());
        } else {
            noise.add(bytes, bytes.length);
        }
    }

    private void tunnel(ByteBuffer first) {
        ExecutorService sender = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().daemon().name("tunnel").factory(),
                new ThreadPoolExecutor.DiscardPolicy());
        int[] ports = shell.ports();
        var link = new SealedLink(
                pool,
                new SealedLink.Carrier("over SSH", sender, this::write, shell::abort),
                new Liveness(lostMillis, ports[0], ports[1], false));
        link.received(first);
        byte[] buffer = new byte[64 << 10];
        for (int count = read(buffer); count >= 0; count = read(buffer)) {
            link.received(ByteBuffer.wrap(buffer, 0, count));
        }
        link.ended("its agent died, or its SSH connection was lost");
        sender.shutdownNow();
    }

    private int read(byte[] buffer) {
        try {
            return shell.stdout().read(buffer);
        } catch (IOException dropped) {
            return -1;
        }
    }

    private void write(byte[] bytes) {
        try {
            shell.stdin().write(bytes);
            shell.stdin().flush();
        } catch (IOException dropped) {
            shell.abort();
        }
    }
}
