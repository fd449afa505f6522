package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What jrun must not leave behind: any process, and any temporary file but its private folder and a lock in it. */
public final class Leftovers {
    /** The time in which jrun promises that everything is gone, even after {@code kill -9}. */
    public static final int SECONDS = 5;

    private Leftovers() {}

    public static List<Path> files(Site site) throws IOException {
        return site.temporaryFiles().stream()
                .filter(file -> !file.toString().matches(".*/jrun-\\d+(/[^/]*lock)?"))
                .toList();
    }

    /** Waits for the site to be clean. Returns what stayed, after removing it so that it is blamed only once. */
    public static List<String> sweep(Site site) throws IOException {
        if (Await.within(
                SECONDS, () -> site.processes().isEmpty() && files(site).isEmpty())) {
            return List.of();
        }
        var found = new ArrayList<String>();
        site.processes().forEach(process -> found.add("process " + process));
        files(site).forEach(file -> found.add("file " + file));
        remove(site);
        return found;
    }

    /** Kills the user's processes and empties the temporary folders. */
    public static void remove(Site site) throws IOException {
        Await.within(SECONDS, () -> {
            site.processes().forEach(LiveProcess::kill);
            return site.processes().isEmpty();
        });
        for (Path file : site.temporaryFiles().reversed()) {
            Files.deleteIfExists(file);
        }
    }
}
