package jrun.linux;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Questions about paths of any bytes, which java.nio cannot name. */
public final class FileAccess {
    private static final int F_OK = 0;
    private static final int X_OK = 1;
    private static final int AT_FDCWD = -100;
    private static final int AT_STATX_DONT_SYNC = 0x4000;
    private static final int STATX_TYPE = 1;
    private static final int S_IFMT = 0xF000;
    private static final int S_IFIFO = 0x1000;

    private FileAccess() {}

    public static boolean exists(String path) {
        return access(path, F_OK);
    }

    /** Whether the path is a directory that this user may enter. */
    public static boolean isDirectory(String path) {
        return access(path + "/.", X_OK);
    }

    public static boolean isProgram(String path) {
        return access(path, X_OK) && !isDirectory(path);
    }

    /** Goes by what the kernel remembers of the file, so that a dead file server does not hold it up. */
    public static boolean isPipe(String path) {
        try (var name = NativeBuffer.string(path);
                var facts = new NativeBuffer(256)) {
            return Libc.call("statx", AT_FDCWD, name.address(), AT_STATX_DONT_SYNC, STATX_TYPE, facts.address()) == 0
                    && (facts.bytes().getShort(28) & S_IFMT) == S_IFIFO;
        }
    }

    public static String resolve(String directory, String path) {
        return path.startsWith("/") ? path : directory + "/" + path;
    }

    /**
     * Finds a program as a shell in that directory would, and gives its absolute path. With no executable of that name
     * it gives a file that is not executable, if there is one.
     */
    public static @Nullable String findProgram(String name, Map<String, String> environment, String directory) {
        String search = name.contains("/") ? "." : environment.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin");
        String[] folders = search.split(":", -1);
        for (boolean executable : new boolean[] {true, false}) {
            for (String folder : folders) {
                String path = resolve(folder.equals(".") ? directory : resolve(directory, folder), name);
                if (executable ? isProgram(path) : exists(path)) {
                    return path;
                }
            }
        }
        return null;
    }

    private static boolean access(String path, int mode) {
        try (var name = NativeBuffer.string(path)) {
            return Libc.call("access", name.address(), mode) == 0;
        }
    }
}
