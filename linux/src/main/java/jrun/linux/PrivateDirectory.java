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

    private final String variable;
    private final int self = Proc.uid();
    private final Path directory;

    private PrivateDirectory(String variable) {
        this.variable = variable;
        String parent = System.getenv(variable);
        directory = Path.of(
                parent != null && parent.startsWith("/") ? parent : "/tmp", "jrun-" + Integer.toUnsignedString(self));
    }

    /** Sockets ignore TMPDIR, which often differs between a prolog, the job and a second shell. */
    public static PrivateDirectory forSockets() {
        return new PrivateDirectory("JRUN_RUNTIME_DIR");
    }

    public static PrivateDirectory forScratch() {
        return new PrivateDirectory("TMPDIR");
    }

    public Path path() {
        return directory;
    }

    /** Whether the directory exists, and nobody else can have put anything in it. */
    public boolean isSafe() {
        try {
            Map<String, Object> file = Files.readAttributes(directory, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
            return file.get("uid") instanceof Integer uid
                    && uid == self
                    && file.get("mode") instanceof Integer mode
                    && (mode & ~SETGID) == OWNER_ONLY_DIRECTORY;
        } catch (IOException missing) {
            return false;
        }
    }

    public Path create() throws IOException {
        try {
            Files.createDirectory(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileAlreadyExistsException exists) {
            if (!isSafe()) {
                throw new IOException(
                        directory + " is not a directory of yours with mode 700; remove it or set " + variable, exists);
            }
        } catch (IOException failure) {
            throw new IOException(
                    "cannot create " + directory + "; set " + variable + " to a writable directory", failure);
        }
        return directory;
    }
}
