package jrun.testbed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A place where jrun is installed and a user can run it. */
public interface Site extends AutoCloseable {
    /** An empty command for the user on the launching host, with jrun on PATH. */
    Command user();

    Path home();

    /** The user's processes on every host. */
    List<LiveProcess> processes();

    /** Ranks and their descendants. */
    default List<LiveProcess> ranks() {
        return processes().stream()
                .filter(process -> process.environment().stream().anyMatch(entry -> entry.startsWith("JRUN_RANK=")))
                .toList();
    }

    /** Everything in the temporary folders of every host. */
    List<Path> temporaryFiles() throws IOException;

    @Override
    void close() throws IOException;
}
