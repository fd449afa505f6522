package jrun.coordinator.control;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.concurrent.locks.LockSupport;
import jdk.net.ExtendedSocketOptions;
import jrun.coordinator.loop.Loop;
import jrun.linux.Installation;
import jrun.linux.PrivateDirectory;
import jrun.linux.Proc;

/** Listens on a coordinator's Unix socket. It turns away other users and other builds of jrun. */
public final class ControlSocket {
    /**
     * Serves one connection, on a thread of its own. Its first frame has been received, and any build in it has been
     * checked.
     */
    public interface Handler {
        void serve(byte type, ControlConnection client) throws IOException;
    }

    private static final int BACKLOG = 1024;

    private final Path path;
    private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final UserPrincipal owner;
    private final Handler handler;

    /** {@code kind} is one of the prefixes in {@link SocketRegistry}. */
    public ControlSocket(String kind, Handler handler) throws IOException {
        this.handler = handler;
        Path directory = PrivateDirectory.forSockets().create();
        owner = Files.getOwner(directory);
        path = directory.resolve(kind + Proc.pid() + SocketRegistry.SUFFIX);
        // Under its own name it must be listening already, or someone would remove it as dead.
        Path hidden = directory.resolve("." + Proc.pid());
        Files.deleteIfExists(hidden);
        server.bind(UnixDomainSocketAddress.of(hidden), BACKLOG);
        Files.move(hidden, path, StandardCopyOption.ATOMIC_MOVE);
        Loop.background("control socket", this::accept);
    }

    public void close() {
        try {
            Files.deleteIfExists(path);
            server.close();
        } catch (IOException leftBehind) {
            // The next jrun removes it.
        }
    }

    /** Someone may have cleaned out /tmp, and then no client can find this coordinator. */
    public boolean isReachable() {
        return Files.exists(path);
    }

    private void accept() {
        while (server.isOpen()) {
            try {
                SocketChannel channel = server.accept();
                Loop.background("command", () -> serve(channel));
            } catch (IOException closedOrOutOfDescriptors) {
                LockSupport.parkNanos(10_000_000);
            }
        }
    }

    private void serve(SocketChannel channel) {
        try (var client = new ControlConnection(channel)) {
            if (!channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().equals(owner)) {
                return;
            }
            byte type = client.receive();
            boolean hasBuild = type == ControlConnection.COMMAND || type == ControlConnection.QUERY;
            if (!hasBuild || ControlConnection.takeBuild(client.payload()).equals(Installation.build())) {
                handler.serve(type, client);
            } else {
                // A query is answered with this build alone, which jrun status then names in a warning.
                client.send(
                        type == ControlConnection.QUERY ? ControlConnection.ACCEPT : ControlConnection.DECLINE,
                        ControlConnection.withBuild());
            }
        } catch (IOException gone) {
            // A client may leave at any time.
        }
    }
}
