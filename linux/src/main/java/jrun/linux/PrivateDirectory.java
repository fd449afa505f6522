package jrun.linux;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** The user's own directory on this node, for sockets and jobs' temporary files. */
public final class PrivateDirectory {
    private static final int OWNER_ONLY_DIRECTORY = 0x41C0;
    private static final int SETGID = 0x400;

    private PrivateDirectory() {}

    public static Path path(Map<String, String> environment) {
        String temporary = environment.getOrDefault("TMPDIR", "");
        return Path.of(temporary.startsWith("/") ? temporary : "/tmp", "jrun-" + Integer.toUnsignedString(Proc.uid()));
    }

    /** Whether the directory exists, and nobody else can have put anything in it. */
    public static boolean isSafe(Path directory) {
        try {
            Map<String, Object> file = Files.readAttributes(directory, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
            return file.get("uid") instanceof Integer uid
                    && uid == Proc.uid()
                    && file.get("mode") instanceof Integer mode
                    && (mode & ~SETGID) == OWNER_ONLY_DIRECTORY;
        } catch (IOException missing) {
            return false;
        }
    }

    public static Path create(Map<String, String> environment) throws IOException {
        Path directory = path(environment);
        try {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException exists) {
            if (!isSafe(directory)) {
                throw new IOException(
                        directory + " is not a directory of yours with mode 700; remove it or set TMPDIR", exists);
            }
        } catch (IOException failure) {
            throw new IOException("cannot create " + directory + "; set TMPDIR to a writable directory", failure);
        }
        return directory;
    }
}
