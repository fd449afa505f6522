package jrun.agent.job;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import jrun.agent.spawn.LaunchException;
import jrun.linux.ExitStatus;
import jrun.linux.FileAccess;
import jrun.protocol.JobSpec;

/** Stores the files that come with a job. They arrive as one stream, in the order of its list. */
final class Preloader {
    private final Path directory;
    private final ArrayDeque<JobSpec.File> missing;
    private long written;

    Preloader(Path directory, List<JobSpec.File> files) {
        this.directory = directory;
        missing = new ArrayDeque<>(files);
        add(new byte[0]);
    }

    boolean isComplete() {
        return missing.isEmpty();
    }

    void add(byte[] bytes) {
        int offset = 0;
        for (JobSpec.File file = missing.peek(); file != null; file = missing.peek()) {
            int count = (int) Math.min(bytes.length - offset, file.size() - written);
            append(file, bytes, offset, count);
            offset += count;
            written += count;
            if (written < file.size()) {
                return;
            }
            missing.remove();
            written = 0;
        }
    }

    /** The program as it runs from here. A node that lacks its directory starts it among the files. */
    JobSpec.Program relocate(JobSpec.Program program) {
        var command = new ArrayList<>(program.command());
        command.set(0, directory + "/" + JobSpec.File.nameOf(command.getFirst()));
        var variables = new LinkedHashMap<>(program.variables());
        variables.put("JRUN_PRELOAD_DIR", directory.toString());
        String start = FileAccess.isDirectory(program.directory()) ? program.directory() : directory.toString();
        return new JobSpec.Program(command, start, program.inherited(), variables);
    }

    /** The file is open only for the moment, as Linux will not run a program that is open for writing. */
    private void append(JobSpec.File file, byte[] bytes, int offset, int count) {
        try {
            Path path = Files.createDirectories(directory).resolve(file.name());
            try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
                out.write(bytes, offset, count);
            }
            path.toFile().setExecutable(file.executable());
        } catch (IOException | InvalidPathException failure) {
            throw new LaunchException(
                    ExitStatus.CANNOT_LAUNCH,
                    "cannot store the preloaded " + file.name() + ": " + failure.getMessage()
                            + "\nMake room in TMPDIR there.");
        }
    }
}
