package jrun.linux;

/**
 * Moves a library's listener from a TCP port, which every user of the host can reach, to a Unix socket. The library
 * goes on accepting from the same descriptor, and has to wait for it with select or poll: epoll would lose track of it.
 */
public final class ListenerSwap {
    private static final int SHUT_RDWR = 2;

    private ListenerSwap() {}

    /** Says whether this process had a TCP listener. Whoever has connected to it already is cut off. */
    public static boolean moveTo(String path) {
        Integer listener = Fd.sockets().values().stream()
                .filter(Sockets::isTcpListener)
                .findFirst()
                .orElse(null);
        if (listener == null) {
            return false;
        }
        int port = Sockets.localAddress(listener).getPort();
        int old = Libc.require("dup", listener);
        int replacement = Sockets.listen(path);
        Libc.require("dup3", replacement, listener, Fd.CLOEXEC);
        Fd.close(replacement);
        // A thread that already waits is still queued on the old socket. This wakes it, with a connection to accept.
        Fd.close(Libc.check("connect", Sockets.connect(path)));
        Libc.call("shutdown", old, SHUT_RDWR);
        Fd.close(old);
        for (int fd : Fd.sockets().values()) {
            if (Sockets.peerAddress(fd) != null && Sockets.localAddress(fd).getPort() == port) {
                Libc.call("shutdown", fd, SHUT_RDWR);
            }
        }
        return true;
    }
}
