package jrun.linux;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** File descriptors. Every one made here is closed on exec. */
public final class Fd {
    /** The most that one read or write moves. */
    public static final int CHUNK = 256 * 1024;

    static final int CLOEXEC = 0x80000;
    static final int NONBLOCK = 0x800;

    private static final int F_SETFL = 4;
    private static final int F_SETPIPE_SZ = 1031;
    private static final int FIONREAD = 0x541B;
    private static final int O_RDWR = 2;
    private static final int O_NOCTTY = 0x100;
    private static final int TIOCGPTPEER = 0x5441;
    private static final int TERMIOS_SIZE = 128;
    private static final ThreadLocal<@Nullable Staging> STAGING = new ThreadLocal<>();

    /** Bytes pass through C memory. Hundreds of threads only ever move a few, so theirs stays small. */
    private record Staging(ByteBuffer bytes, long address) {
        static Staging withRoomFor(int size) {
            Staging staging = STAGING.get();
            if (staging == null || staging.bytes.capacity() < size) {
                ByteBuffer bytes = ByteBuffer.allocateDirect(size <= 8192 ? 8192 : CHUNK);
                staging = new Staging(bytes, MemorySegment.ofBuffer(bytes).address());
                STAGING.set(staging);
            }
            return staging;
        }
    }

    /** A pipe's ends. Either end of a socket pair can both read and write. */
    public record Pair(int read, int write) {}

    private Fd() {}

    public static Pair pipe() {
        try (var ends = new NativeBuffer(8)) {
            Libc.require("pipe2", ends.address(), CLOEXEC);
            return new Pair(ends.bytes().getInt(0), ends.bytes().getInt(4));
        }
    }

    public static Pair socketPair() {
        try (var ends = new NativeBuffer(8)) {
            Libc.require("socketpair", Sockets.AF_UNIX, Sockets.SOCK_STREAM | CLOEXEC, 0, ends.address());
            return new Pair(ends.bytes().getInt(0), ends.bytes().getInt(4));
        }
    }

    /** A pseudo-terminal that passes bytes unchanged, as a pipe does. Null if the host has none to spare. */
    public static @Nullable Pair terminal() {
        int flags = O_RDWR | O_NOCTTY | CLOEXEC;
        int master = Libc.call("posix_openpt", flags);
        int slave = Libc.call("unlockpt", master) < 0 ? -1 : Libc.call("ioctl", master, TIOCGPTPEER, flags);
        if (slave < 0) {
            close(master);
            return null;
        }
        try (var settings = new NativeBuffer(TERMIOS_SIZE)) {
            Libc.call("tcgetattr", slave, settings.address());
            Libc.call("cfmakeraw", settings.address());
            Libc.call("tcsetattr", slave, 0, settings.address());
        }
        return new Pair(master, slave);
    }

    /** This process's sockets, by inode. */
    public static Map<Long, Integer> sockets() {
        var sockets = new HashMap<Long, Integer>();
        for (String fd : Proc.list("/proc/self/fd")) {
            String link = Proc.link("/proc/self/fd/" + fd);
            if (link.startsWith("socket:[")) {
                sockets.put(Long.parseLong(link, "socket:[".length(), link.length() - 1, 10), Integer.parseInt(fd));
            }
        }
        return sockets;
    }

    /** Opens a file to look at it, even a pipe that has no writer. Gives the descriptor or -errno. */
    public static int openWithoutWaiting(String file) {
        try (var path = NativeBuffer.string(file)) {
            return Libc.call("open", path.address(), NONBLOCK | O_NOCTTY | CLOEXEC);
        }
    }

    public static int openNull() {
        try (var path = NativeBuffer.string("/dev/null")) {
            return Libc.require("open", path.address(), O_RDWR | CLOEXEC);
        }
    }

    public static void makeNonBlocking(int fd) {
        Libc.require("fcntl", fd, F_SETFL, NONBLOCK);
    }

    /** Lets a busy pipe hold more, if the user's pipe quota allows. */
    public static void enlargePipe(int fd) {
        Libc.call("fcntl", fd, F_SETPIPE_SZ, CHUNK);
    }

    /** How many bytes wait to be read. */
    public static int available(int fd) {
        try (var count = new NativeBuffer(4)) {
            Libc.call("ioctl", fd, FIONREAD, count.address());
            return count.bytes().getInt(0);
        }
    }

    /** Gives the number of bytes read, 0 at the end, or -errno. */
    public static int read(int fd, byte[] into, int offset, int length) {
        Staging staging = Staging.withRoomFor(Math.min(length, CHUNK));
        int count = Libc.call("read", fd, staging.address, Math.min(length, CHUNK));
        if (count > 0) {
            staging.bytes.get(0, into, offset, count);
        }
        return count;
    }

    /** Gives the number of bytes written, or -errno. */
    public static int write(int fd, byte[] from, int offset, int length) {
        int count = Math.min(length, CHUNK);
        Staging staging = Staging.withRoomFor(count);
        staging.bytes.put(0, from, offset, count);
        return Libc.call("write", fd, staging.address, count);
    }

    public static void close(int fd) {
        Libc.call("close", fd);
    }
}
