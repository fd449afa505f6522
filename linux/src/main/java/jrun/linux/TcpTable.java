package jrun.linux;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The kernel's view of this host's TCP sockets, from /proc/net/tcp and tcp6. */
public final class TcpTable {
    private static final int SYN_SENT = 2;

    /** {@code unanswered} counts the retransmissions and probes since the peer last acknowledged anything. */
    public record Entry(
            int localPort, InetAddress peer, int peerPort, boolean connecting, int unanswered, long inode) {}

    private TcpTable() {}

    public static List<Entry> read() {
        var entries = new ArrayList<Entry>();
        for (String file : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            Proc.text(file).lines().skip(1).forEach(line -> entries.add(parse(Proc.columns(line))));
        }
        return entries;
    }

    private static Entry parse(List<String> columns) {
        String[] peer = columns.get(2).split(":", -1);
        return new Entry(
                Integer.parseInt(columns.get(1).split(":", -1)[1], 16),
                address(peer[0]),
                Integer.parseInt(peer[1], 16),
                Integer.parseInt(columns.get(3), 16) == SYN_SENT,
                Integer.parseInt(columns.get(6), 16) + Integer.parseInt(columns.get(8)),
                Long.parseLong(columns.get(9)));
    }

    /** Addresses are printed as 32-bit words in this machine's byte order. */
    private static InetAddress address(String hex) {
        ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
        for (int i = 0; i < hex.length(); i += 8) {
            bytes.putInt(HexFormat.fromHexDigits(hex, i, i + 8));
        }
        try {
            return InetAddress.getByAddress(bytes.array());
        } catch (UnknownHostException wrongLength) {
            throw new IllegalArgumentException(hex, wrongLength);
        }
    }
}
