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
import jrun.model.hosts.Agent;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.Ticket;

/**
 * Reads a login's stdout. That has whatever the shell's start-up files print, then a request for a copy of jrun if the
 * host has none, and then the agent's messages if it could not call back by TCP.
 */
final class LoginOutput {
    private static final byte[] MARK = OsText.encode(Ticket.TUNNEL_MARK);
    private static final int LONGEST_LINE = 4096;

    private final RemoteShell shell;
    private final AgentLauncher launcher;
    private final long lostMillis;
    private final Runnable onLoggedIn;
    private final AgentInstaller installer;
    private final Tail noise = new Tail();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    LoginOutput(
            RemoteShell shell, AgentLauncher launcher, long lostMillis, AgentInstaller installer, Runnable onLoggedIn) {
        this.installer = installer;
        this.shell = shell;
        this.launcher = launcher;
        this.lostMillis = lostMillis;
        this.onLoggedIn = onLoggedIn;
    }

    String noise() {
        return noise.text();
    }

    void readToEnd() {
        byte[] buffer = new byte[1024];
        // sshj has authenticated before it returns a shell. With an ssh process, the first output is the only sign.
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
            installer.heard(text.substring(AgentInstaller.PREFIX.length()).strip());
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
        var link = launcher.link(
                new SealedLink.Carrier(new Agent.Route.Ssh(), sender, this::write, shell::abort),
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
