package jrun.agent.cleanup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.linux.PrivateDirectory;

/** A job's temporary directory. Its name follows from the job's tag, so the sweeper can find it too. */
public final class Scratch {
    private Scratch() {}

    public static Path create(JobTag tag) throws IOException {
        return Files.createDirectories(PrivateDirectory.forScratch().create().resolve(name(tag)));
    }

    public static void remove(JobTag tag) {
        var parent = PrivateDirectory.forScratch();
        if (parent.isSafe()) {
            removeTree(parent.path().resolve(name(tag)).toFile());
        }
    }

    private static String name(JobTag tag) {
        return "job-" + Long.toString(tag.fileLocks(), Character.MAX_RADIX);
    }

    private static void removeTree(File file) {
        // Deleting first means that a link is removed and never followed.
        if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
            File[] children = file.listFiles();
            for (File child : children == null ? new File[0] : children) {
                removeTree(child);
            }
            file.delete();
        }
    }
}
