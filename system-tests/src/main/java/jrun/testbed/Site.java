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

    /** Everything in the temporary folders of every host. */
    List<Path> temporaryFiles() throws IOException;

    @Override
    void close() throws IOException;
}
