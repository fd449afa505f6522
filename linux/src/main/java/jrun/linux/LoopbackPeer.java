package jrun.linux;

import java.net.InetSocketAddress;

/** Asks the kernel who is at the other end of a TCP connection within this host. TCP has no SO_PEERCRED. */
public final class LoopbackPeer {
    private static final int AF_NETLINK = 16;
    private static final int SOCK_DGRAM = 2;
    private static final int NETLINK_SOCK_DIAG = 4;
    private static final short SOCK_DIAG_BY_FAMILY = 20;
    private static final short NLM_F_REQUEST = 1;
    private static final int REQUEST_SIZE = 72;
    private static final int REPLY_SIZE = 1024;

    private LoopbackPeer() {}

    /** Whether a socket of this process's user has made the connection. One that has been closed has no user. */
    public static boolean isSameUser(int fd) {
        InetSocketAddress own = Sockets.localAddress(fd);
        InetSocketAddress peer = Sockets.peerAddress(fd);
        if (peer == null) {
            return false;
        }
        try (var message = new NativeBuffer(REPLY_SIZE)) {
            if (lookUp(message, peer, own)) {
                return message.bytes().get(17) == TcpTable.ESTABLISHED
                        && message.bytes().getInt(80) == Libc.call("geteuid");
            }
        }
        // Not every kernel has the tcp_diag module. The table says the same, but lists every socket of the host.
        return TcpTable.read().stream()
                .anyMatch(socket -> socket.state() == TcpTable.ESTABLISHED
                        && socket.local().equals(peer)
                        && socket.peer().equals(own)
                        && socket.uid() == Libc.call("geteuid"));
    }

    /** Sends an {@code inet_diag_req_v2} of sock_diag(7), and says whether an {@code inet_diag_msg} came back. */
    private static boolean lookUp(NativeBuffer message, InetSocketAddress from, InetSocketAddress to) {
        message.bytes()
                .putInt(0, REQUEST_SIZE)
                .putShort(4, SOCK_DIAG_BY_FAMILY)
                .putShort(6, NLM_F_REQUEST)
                .put(16, (byte) Sockets.AF_INET)
                .put(17, (byte) Sockets.IPPROTO_TCP)
                .putInt(20, -1)
                .put(24, Sockets.networkOrder(from.getPort()))
                .put(26, Sockets.networkOrder(to.getPort()))
                .put(28, from.getAddress().getAddress())
                .put(44, to.getAddress().getAddress())
                .putLong(64, -1);
        int kernel = Libc.call("socket", AF_NETLINK, SOCK_DGRAM | Fd.CLOEXEC | Fd.NONBLOCK, NETLINK_SOCK_DIAG);
        boolean answered = Libc.call("write", kernel, message.address(), REQUEST_SIZE) > 0
                && Libc.call("read", kernel, message.address(), REPLY_SIZE) > 0;
        Fd.close(kernel);
        return answered && message.bytes().getShort(4) == SOCK_DIAG_BY_FAMILY;
    }
}
