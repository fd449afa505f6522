package jrun.linux;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Non-blocking sockets on plain descriptors, for an {@link EventLoop}. Addresses are 4 or 16 bytes. */
public final class Sockets {
    static final int AF_UNIX = 1;
    static final int AF_INET = 2;
    static final int SOCK_STREAM = 1;
    private static final int SOL_SOCKET = 1;
    private static final int UNIX_ADDRESS_SIZE = 110;
    static final int IPPROTO_TCP = 6;
    private static final int AF_INET6 = 10;
    private static final int FLAGS = Fd.CLOEXEC | Fd.NONBLOCK;
    private static final int SO_ACCEPTCONN = 30;
    private static final int TCP_NODELAY = 1;
    private static final int TCP_USER_TIMEOUT = 18;
    private static final int EINPROGRESS = 115;
    private static final int ADDRESS_SIZE = 28;
    private static final int BACKLOG = 4096;

    private Sockets() {}

    /** Starts to connect, and gives the descriptor or -errno. A later failure shows at the first read or write. */
    public static int connect(byte[] address, int port) {
        try (var peer = socketAddress(address, port)) {
            return connect(peer);
        }
    }

    /** The same for a Unix socket. */
    public static int connect(String path) {
        try (var peer = socketAddress(path)) {
            return connect(peer);
        }
    }

    /** Listens on a free loopback port. */
    public static int listenOnLoopback() {
        try (var local = socketAddress(new byte[] {127, 0, 0, 1}, 0)) {
            return listen(local);
        }
    }

    static int listen(String path) {
        try (var local = socketAddress(path)) {
            return listen(local);
        }
    }

    /** Gives a waiting connection's descriptor, or -errno. */
    public static int accept(int listener) {
        int fd = Libc.call("accept4", listener, 0, 0, FLAGS);
        if (fd >= 0) {
            setOption(fd, IPPROTO_TCP, TCP_NODELAY, 1);
        }
        return fd;
    }

    public static InetSocketAddress localAddress(int fd) {
        return Objects.requireNonNull(addressFrom("getsockname", fd));
    }

    /** Null unless it is an internet socket that is connected. */
    public static @Nullable InetSocketAddress peerAddress(int fd) {
        return addressFrom("getpeername", fd);
    }

    /** Has the kernel retransmit for this long before it gives the connection up. */
    public static void setPatience(int fd, long millis) {
        setOption(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, Math.clamp(millis, 0, Integer.MAX_VALUE));
    }

    static boolean isTcpListener(int fd) {
        try (var value = new NativeBuffer(8)) {
            value.bytes().putInt(4, 4);
            Libc.call("getsockopt", fd, SOL_SOCKET, SO_ACCEPTCONN, value.address(), value.address() + 4);
            return value.bytes().getInt(0) != 0 && addressFrom("getsockname", fd) != null;
        }
    }

    private static int listen(NativeBuffer local) {
        int fd = Libc.require("socket", local.bytes().getShort(0), SOCK_STREAM | FLAGS, 0);
        Libc.require("bind", fd, local.address(), local.bytes().limit());
        Libc.require("listen", fd, BACKLOG);
        return fd;
    }

    private static int connect(NativeBuffer peer) {
        int fd = Libc.call("socket", peer.bytes().getShort(0), SOCK_STREAM | FLAGS, 0);
        if (fd < 0) {
            return fd;
        }
        setOption(fd, IPPROTO_TCP, TCP_NODELAY, 1);
        int result = Libc.call("connect", fd, peer.address(), peer.bytes().limit());
        if (result < 0 && result != -EINPROGRESS) {
            Fd.close(fd);
            return result;
        }
        return fd;
    }

    private static NativeBuffer socketAddress(String path) {
        var struct = new NativeBuffer(UNIX_ADDRESS_SIZE);
        struct.bytes().putShort(0, (short) AF_UNIX).put(2, OsText.encode(path));
        return struct;
    }

    private static void setOption(int fd, int level, int option, int number) {
        try (var value = new NativeBuffer(4)) {
            value.bytes().putInt(0, number);
            Libc.call("setsockopt", fd, level, option, value.address(), 4);
        }
    }

    static byte[] networkOrder(int port) {
        return new byte[] {(byte) (port >> 8), (byte) port};
    }

    private static @Nullable InetSocketAddress addressFrom(String function, int fd) {
        try (var struct = new NativeBuffer(ADDRESS_SIZE + 4)) {
            ByteBuffer bytes = struct.bytes().putInt(ADDRESS_SIZE, ADDRESS_SIZE);
            Libc.call(function, fd, struct.address(), struct.address() + ADDRESS_SIZE);
            int family = bytes.getShort(0);
            if (family != AF_INET && family != AF_INET6) {
                return null;
            }
            byte[] address = new byte[family == AF_INET ? 4 : 16];
            bytes.get(family == AF_INET ? 4 : 8, address);
            return TcpTable.endpoint(address, (bytes.get(2) & 0xFF) << 8 | (bytes.get(3) & 0xFF));
        }
    }

    private static int family(byte[] address) {
        return address.length == 4 ? AF_INET : AF_INET6;
    }

    private static NativeBuffer socketAddress(byte[] address, int port) {
        var struct = new NativeBuffer(ADDRESS_SIZE);
        struct.bytes()
                .putShort(0, (short) family(address))
                .put(2, networkOrder(port))
                .put(address.length == 4 ? 4 : 8, address);
        return struct;
    }
}
