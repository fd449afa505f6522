package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;

/** The source tree and what was built in it. */
public final class Checkout {
    public static final Path ROOT =
            Path.of(System.getProperty("jrun.checkout", ".")).toAbsolutePath().normalize();

    private Checkout() {}

    /** Unpacks the newest tarball into a new folder, and returns the folder that holds {@code jrun}. */
    public static Path install(Path folder) throws IOException {
        Files.createDirectories(folder);
        // tar keeps modification times, which the class caches are checked against.
        Command.of("tar", "-x", "--no-same-owner", "-f", tarball(), "-C", folder)
                .run()
                .succeeded();
        try (var found = Files.find(folder, 3, (path, _) -> path.endsWith("bin/jrun"))) {
            return folder.resolve(found.findFirst().orElseThrow().getParent());
        }
    }

    private static Path tarball() throws IOException {
        try (var files = Files.list(ROOT.resolve("target"))) {
            return files.filter(file -> file.toFile().getName().matches("jrun-.*\\.tar\\.gz"))
                    .max(Comparator.comparing(file -> file.toFile().lastModified()))
                    .orElseThrow(() -> new IOException("no tarball in target; run mvn -DskipTests package"));
        }
    }
}
