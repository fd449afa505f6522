package jrun.bootstrap.install;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import jrun.linux.Installation;
import jrun.linux.OsText;
import org.jspecify.annotations.Nullable;

/** The files of this installation that a node needs. They are listed once and packed once, for all nodes. */
final class InstallArchive {
    private static final List<String> FOLDERS = List.of("bin", "lib", "libexec", "runtime");

    /** Larger files follow from smaller ones: the build's id is a hash of the jar, and the runtime has its version. */
    private static final long LARGEST_HASHED = 16 << 10;

    private static @Nullable InstallArchive own;

    private final Path home;
    private final String name;
    private int files;
    private long bytes;
    private SoftReference<byte @Nullable []> archive = new SoftReference<>(null);

    private InstallArchive(Path home) throws IOException {
        this.home = home;
        MessageDigest hash = sha256();
        for (String folder : FOLDERS) {
            try (Stream<Path> walk = Files.walk(home.resolve(folder), FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : walk.filter(Files::isRegularFile).sorted().toList()) {
                    long size = Files.size(file);
                    files += size > 0 ? 1 : 0;
                    bytes += size;
                    hash.update(OsText.encode(home.relativize(file) + "\0" + size + "\0"));
                    hash.update(size <= LARGEST_HASHED ? Files.readAllBytes(file) : new byte[0]);
                }
            }
        }
        name = HexFormat.of().formatHex(hash.digest(), 0, 12);
    }

    static synchronized InstallArchive own() throws IOException {
        if (own == null) {
            own = new InstallArchive(Path.of(Installation.home()));
        }
        return own;
    }

    /** The same for equal installations, wherever they are. */
    String name() {
        return name;
    }

    /** How many are not empty. */
    int files() {
        return files;
    }

    long kilobytes() {
        return bytes >> 10;
    }

    /** A gzipped tar file. It keeps the jars' times, without which the JVM ignores the class caches. */
    synchronized byte[] archive() throws IOException, InterruptedException {
        byte[] packed = archive.get();
        if (packed == null) {
            var command = new ArrayList<>(List.of(
                    "tar", "--create", "--file=-", "--dereference", "--mode=u+w", "--use-compress-program=gzip -1"));
            command.addAll(FOLDERS);
            var builder = new ProcessBuilder(command).directory(home.toFile());
            builder.environment().keySet().retainAll(List.of("PATH"));
            Process tar = builder.start();
            try {
                packed = tar.getInputStream().readAllBytes();
                String errors = OsText.decode(tar.getErrorStream().readAllBytes());
                if (tar.waitFor() != 0) {
                    throw new IOException(errors.strip());
                }
            } finally {
                tar.destroy();
            }
            archive = new SoftReference<>(packed);
        }
        return packed;
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (GeneralSecurityException inEveryJdk) {
            throw new IllegalStateException(inEveryJdk);
        }
    }
}
