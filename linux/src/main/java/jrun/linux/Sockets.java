package jrun.linux;

import java.nio.ByteBuffer;

/** Non-blocking TCP on plain descriptors, for an {@link EventLoop}. Addresses are 4 or 16 bytes. */
public final class Sockets {
    static final int AF_UNIX = 1;
    static final int SOCK_STREAM = 1;

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int FLAGS = Fd.CLOEXEC | Fd.NONBLOCK;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_NODELAY = 1;
    private static final int EINPROGRESS = 115;
    private static final int ADDRESS_SIZE = 28;
    private static final int BACKLOG = 4096;

    private Sockets() {}

    /** Starts to connect, and gives the descriptor or -errno. A later failure shows at the first read or write. */
    public static int connect(byte[] address, int port) {
        int fd = Libc.call("socket", family(address), SOCK_STREAM | FLAGS, 0);
        if (fd < 0) {
            return fd;
        }
        sendAtOnce(fd);
        try (var peer = socketAddress(address, port)) {
            int result = Libc.call("connect", fd, peer.address(), ADDRESS_SIZE);
            if (result < 0 && result != -EINPROGRESS) {
                Fd.close(fd);
                return result;
            }
            return fd;
        }
    }

    /** Listens on a free loopback port. */
    public static int listenOnLoopback() {
        int fd = Libc.require("socket", AF_INET, SOCK_STREAM | FLAGS, 0);
        try (var local = socketAddress(new byte[] {127, 0, 0, 1}, 0)) {
            Libc.require("bind", fd, local.address(), ADDRESS_SIZE);
            Libc.require("listen", fd, BACKLOG);
            return fd;
        }
    }

    /** Gives a waiting connection's descriptor, or -errno. */
    public static int accept(int listener) {
        int fd = Libc.call("accept4", listener, 0, 0, FLAGS);
        if (fd >= 0) {
            sendAtOnce(fd);
        }
        return fd;
    }

    public static int localPort(int fd) {
        try (var local = new NativeBuffer(ADDRESS_SIZE + 4)) {
            ByteBuffer bytes = local.bytes().putInt(ADDRESS_SIZE, ADDRESS_SIZE);
            Libc.require("getsockname", fd, local.address(), local.address() + ADDRESS_SIZE);
            return (bytes.get(2) & 0xFF) << 8 | (bytes.get(3) & 0xFF);
        }
    }

    private static void sendAtOnce(int fd) {
        try (var on = new NativeBuffer(4)) {
            on.bytes().putInt(0, 1);
            Libc.call("setsockopt", fd, IPPROTO_TCP, TCP_NODELAY, on.address(), 4);
        }
    }

    private static int family(byte[] address) {
        return address.length == 4 ? AF_INET : AF_INET6;
    }

    private static NativeBuffer socketAddress(byte[] address, int port) {
        var struct = new NativeBuffer(ADDRESS_SIZE);
        struct.bytes()
                .putShort(0, (short) family(address))
                .put(2, (byte) (port >> 8))
                .put(3, (byte) port)
                .put(address.length == 4 ? 4 : 8, address);
        return struct;
    }
}
