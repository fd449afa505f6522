package jrun.hello;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * One rank's place in a ring of TCP connections. An endpoint is {@code TAG,PORT,ADDRESS...}. Host names may not resolve
 * and only some networks may join two hosts, so the sender tries every address at once. The tag tells the right
 * listener from another at the same private address.
 */
final class RingLink {
    private static final int TIMEOUT_MILLIS = 20_000;
    private static final int STRANGER_MILLIS = 5_000;
    private static final int MOST_ADDRESSES = 12;
    private static final String DELIVERED = "";

    private final ServerSocket listener;
    private final long tag = ThreadLocalRandom.current().nextLong();
    private final List<String> addresses;

    RingLink(boolean oneHost) throws IOException {
        listener = new ServerSocket(0, 0, oneHost ? InetAddress.getLoopbackAddress() : null);
        addresses = oneHost ? List.of() : outwardAddresses();
    }

    String endpoint() {
        return tag + "," + listener.getLocalPort() + "," + String.join(",", addresses);
    }

    int receive() throws IOException {
        while (true) {
            Socket socket = listener.accept();
            try (socket) {
                socket.setSoTimeout(STRANGER_MILLIS);
                var in = new DataInputStream(socket.getInputStream());
                if (in.readLong() == tag) {
                    int token = in.readInt();
                    socket.getOutputStream().write(1);
                    return token;
                }
            } catch (IOException stranger) {
                // Not the neighbour, who is still to come.
            }
        }
    }

    void send(String endpoint, int token) throws IOException, InterruptedException {
        List<String> parts = List.of(endpoint.split(","));
        byte[] message = ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                .putLong(Long.parseLong(parts.get(0)))
                .putInt(token)
                .array();
        int port = Integer.parseInt(parts.get(1));
        var targets = new ArrayList<>(parts.subList(2, parts.size()));
        if (targets.equals(addresses)) {
            targets.clear();
            targets.add(InetAddress.getLoopbackAddress().getHostAddress());
        }
        BlockingQueue<String> outcomes = new LinkedBlockingQueue<>();
        for (String target : targets) {
            Thread.ofPlatform().daemon().start(() -> outcomes.add(deliver(target, port, message)));
        }
        var failures = new ArrayList<String>();
        while (failures.size() < targets.size()) {
            String outcome = outcomes.take();
            if (outcome.equals(DELIVERED)) {
                return;
            }
            failures.add(outcome);
        }
        throw new IOException("cannot reach the next rank on port " + port + ": "
                + (targets.isEmpty() ? "its host has no network address" : String.join("; ", failures)));
    }

    private static String deliver(String address, int port, byte[] message) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(InetAddress.ofLiteral(address), port), TIMEOUT_MILLIS);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            socket.getOutputStream().write(message);
            return socket.getInputStream().read() == 1 ? DELIVERED : address + ": another program answered";
        } catch (IOException failure) {
            return address + ": " + failure.getMessage();
        }
    }

    private static List<String> outwardAddresses() throws IOException {
        var found = new ArrayList<String>();
        for (NetworkInterface network : Collections.list(NetworkInterface.getNetworkInterfaces())) {
            for (InetAddress address : Collections.list(network.getInetAddresses())) {
                if (!address.isLoopbackAddress() && !address.isLinkLocalAddress() && found.size() < MOST_ADDRESSES) {
                    // Without the scope, which names an interface of this host.
                    found.add(InetAddress.getByAddress(address.getAddress()).getHostAddress());
                }
            }
        }
        return found;
    }
}
