package jrun.linux;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The kernel's view of this host's TCP sockets, from /proc/net/tcp and tcp6. */
public final class TcpTable {
    public static final int ESTABLISHED = 1;
    public static final int SYN_SENT = 2;

    /** {@code unanswered} counts the retransmissions and probes since the peer last acknowledged anything. */
    public record Entry(
            InetSocketAddress local, InetSocketAddress peer, int state, int unanswered, int uid, long inode) {}

    private TcpTable() {}

    public static List<Entry> read() {
        var entries = new ArrayList<Entry>();
        for (String file : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            Proc.text(file).lines().skip(1).forEach(line -> entries.add(parse(Proc.columns(line))));
        }
        return entries;
    }

    static InetSocketAddress endpoint(byte[] address, int port) {
        try {
            return new InetSocketAddress(InetAddress.getByAddress(address), port);
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(wrongLength);
        }
    }

    private static Entry parse(List<String> columns) {
        return new Entry(
                endpoint(columns.get(1)),
                endpoint(columns.get(2)),
                Integer.parseInt(columns.get(3), 16),
                Integer.parseInt(columns.get(6), 16) + Integer.parseInt(columns.get(8)),
                Integer.parseUnsignedInt(columns.get(7)),
                Long.parseLong(columns.get(9)));
    }

    /** Addresses are printed as 32-bit words in this machine's byte order. */
    private static InetSocketAddress endpoint(String hex) {
        int colon = hex.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < colon; i += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, i, i + 8));
        }
        return endpoint(bytes.array(), Integer.parseInt(hex.substring(colon + 1), 16));
    }
}
