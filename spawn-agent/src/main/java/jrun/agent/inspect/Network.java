package jrun.agent.inspect;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.linux.TcpTable;
import jrun.protocol.Question;
import org.jspecify.annotations.Nullable;

/** The node's addresses, its ranks' stuck connections, and both ends of the test of TCP between nodes. */
final class Network {
    private static final int LISTEN_SECONDS = 10;
    private static final int DIAL_SECONDS = 3;
    private static final int BACKLOG = 128;

    /** A busy network may lose a SYN or two. */
    private static final int STUCK_RETRANSMISSIONS = 3;

    private Network() {}

    static List<String> addresses() throws SocketException {
        return NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                .sorted(Comparator.comparing(address -> !(address instanceof Inet4Address)))
                .map(Network::text)
                .toList();
    }

    static List<String> resolve(String name) {
        try {
            return Stream.of(InetAddress.getAllByName(name)).map(Network::text).toList();
        } catch (UnknownHostException unknown) {
            return List.of();
        }
    }

    /** Takes and gives values by rank. */
    static Map<Integer, List<Question.Endpoint>> unanswered(Map<Integer, Integer> pids) {
        var stuck = new HashMap<String, Question.Endpoint>();
        for (TcpTable.Entry entry : TcpTable.read()) {
            if (entry.state() == TcpTable.SYN_SENT && entry.unanswered() >= STUCK_RETRANSMISSIONS) {
                stuck.put(
                        "socket:[" + entry.inode() + "]",
                        new Question.Endpoint(
                                text(entry.peer().getAddress()), entry.peer().getPort()));
            }
        }
        var byRank = new TreeMap<Integer, List<Question.Endpoint>>();
        if (!stuck.isEmpty()) {
            var table = new ProcessTable();
            pids.forEach((rank, pid) -> {
                for (ProcessStat process : table.family(pid)) {
                    String descriptors = "/proc/" + process.pid() + "/fd/";
                    for (String fd : Proc.list(descriptors)) {
                        Question.Endpoint peer = stuck.get(Proc.link(descriptors + fd));
                        if (peer != null) {
                            byRank.computeIfAbsent(rank, _ -> new ArrayList<>()).add(peer);
                        }
                    }
                }
            });
        }
        return byRank;
    }

    /** Gives a port. The kernel completes the handshakes; nothing is ever accepted, read or written. */
    static int listen() throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open();
        CompletableFuture.delayedExecutor(LISTEN_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> close(listener));
        return listener.bind(null, BACKLOG).socket().getLocalPort();
    }

    static List<String> dial(List<Question.Endpoint> endpoints) throws IOException {
        var troubles = new ArrayList<>(Collections.nCopies(endpoints.size(), "no answer in " + DIAL_SECONDS + " s"));
        var pending = new HashMap<Integer, SocketChannel>();
        try {
            for (int i = 0; i < endpoints.size(); i++) {
                SocketChannel channel = SocketChannel.open();
                pending.put(i, channel);
                channel.configureBlocking(false);
            }
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(DIAL_SECONDS);
            for (boolean late = false; !pending.isEmpty() && !late; LockSupport.parkNanos(2_000_000)) {
                late = System.nanoTime() - deadline > 0;
                pending.entrySet().removeIf(attempt -> {
                    String outcome = advance(attempt.getValue(), endpoints.get(attempt.getKey()));
                    if (outcome != null) {
                        troubles.set(attempt.getKey(), outcome);
                        close(attempt.getValue());
                    }
                    return outcome != null;
                });
            }
        } finally {
            pending.values().forEach(Network::close);
        }
        return troubles;
    }

    /** Null while the attempt is under way. */
    private static @Nullable String advance(SocketChannel channel, Question.Endpoint peer) {
        try {
            boolean connected = channel.isConnectionPending()
                    ? channel.finishConnect()
                    : channel.connect(new InetSocketAddress(InetAddress.ofLiteral(peer.address()), peer.port()));
            return connected ? "" : null;
        } catch (IOException failure) {
            return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT);
        }
    }

    private static void close(java.nio.channels.Channel channel) {
        try {
            channel.close();
        } catch (IOException alreadyBroken) {
            // There is nothing left to release.
        }
    }

    private static String text(InetAddress address) {
        return address.getHostAddress().split("%", -1)[0];
    }
}
