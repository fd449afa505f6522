package jrun.testbed;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

final class Folders {
    private Folders() {}

    /** Lists a tree, parents first. Unlike Files.walk, it bears with files that vanish meanwhile. */
    static List<Path> contents(Path folder) {
        var found = new ArrayList<Path>();
        File[] files = Files.isSymbolicLink(folder) ? null : folder.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            found.add(file.toPath());
            found.addAll(contents(file.toPath()));
        }
        return found;
    }
}
