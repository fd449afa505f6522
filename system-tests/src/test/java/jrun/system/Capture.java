package jrun.system;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.testbed.Await;
import jrun.testbed.Host;
import jrun.testbed.Running;

/** tcpdump on one testbed host's own interface. */
final class Capture {
    private static final int FILE_HEADER = 24;
    private static final int PACKET_HEADER = 16;
    private static final int ETHERNET_HEADER = 14;

    private final Path file;
    private final Running tcpdump;

    Capture(Host host, Path file) throws IOException {
        this.file = file;
        tcpdump = host.root()
                .line("tcpdump -n -Z root -i eth0 --immediate-mode -U -w")
                .with(file, "ip and tcp")
                .start()
                .awaitErr("listening");
    }

    Path file() {
        return file;
    }

    /** Whether nothing is captured for half a second. */
    boolean isQuiet() throws IOException {
        long size = Files.size(file);
        return !Await.within(0.5, () -> Files.size(file) > size);
    }

    /** The payload of every packet to a port so far. */
    byte[] sentTo(int port) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        ByteBuffer network = ByteBuffer.wrap(bytes);
        ByteBuffer local = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
        var payload = new ByteArrayOutputStream();
        int packet = FILE_HEADER;
        while (packet + PACKET_HEADER <= bytes.length) {
            int end = packet + PACKET_HEADER + local.getInt(packet + 8);
            if (end > bytes.length) {
                break;
            }
            int ip = packet + PACKET_HEADER + ETHERNET_HEADER;
            int tcp = ip + 4 * (bytes[ip] & 0xF);
            int data = tcp + 4 * (bytes[tcp + 12] >> 4 & 0xF);
            if (network.getChar(tcp + 2) == port) {
                payload.write(bytes, data, end - data);
            }
            packet = end;
        }
        return payload.toByteArray();
    }

    void stop() throws IOException {
        tcpdump.signal("TERM").finish();
    }
}
