package jrun.coordinator.streams;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.regex.Pattern;
import jrun.bootstrap.caller.CallerFiles;
import jrun.linux.Fd;
import jrun.linux.Libc;
import jrun.linux.NativeBuffer;

/** A file for each rank and stream. Only the busiest are kept open, as a job can have more ranks than descriptors. */
final class DirectorySink implements Sink {
    private static final int MAX_OPEN = 128;
    private static final Pattern RANK_FILE = Pattern.compile("(spawn\\d+\\.)?rank\\.\\d+\\.std(out|err)");
    private static final int LOCK_EX = 2;
    private static final int LOCK_NB = 4;

    private final String directory;
    private final Path path;
    private final int umask;
    private int lock = -1;
    private final Set<String> created = new HashSet<>();
    private final LinkedHashMap<String, OutputStream> open = new LinkedHashMap<>(16, 0.75f, true);

    /** Empties every rank's files and removes those of other ranks, so that no other run's pass for this one's. */
    DirectorySink(CallerFiles files, String directory, int ranks, int umask) throws IOException {
        this.directory = directory;
        this.path = files.path(directory);
        this.umask = umask;
        try {
            if (!Files.isDirectory(path)) {
                Files.createDirectories(path);
                applyUmask(directory, 0x1FF);
            }
            // A file system that cannot lock a directory gives another error, and is used unlocked.
            lock = Fd.openWithoutWaiting(directory);
            if (Libc.call("flock", lock, LOCK_EX | LOCK_NB) == -Libc.EAGAIN) {
                throw new IOException("another job is writing its output there; give each its own --output-dir");
            }
            for (int rank = 0; rank < ranks; rank++) {
                file(name(0, rank, false));
                file(name(0, rank, true));
            }
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) {
                    String name = entry.getFileName().toString();
                    if (RANK_FILE.matcher(name).matches() && !created.contains(name)) {
                        Files.delete(entry);
                    }
                }
            }
        } catch (IOException failure) {
            finish();
            throw explained(directory, failure);
        }
    }

    @Override
    public void write(Chunk chunk) throws IOException {
        String name = name(chunk.world(), chunk.rank(), chunk.stderr());
        try {
            file(name).write(chunk.bytes());
        } catch (IOException failure) {
            finish();
            throw explained(directory + "/" + name, failure);
        }
    }

    @Override
    public void finish() throws IOException {
        Fd.close(lock);
        lock = -1;
        while (!open.isEmpty()) {
            open.pollFirstEntry().getValue().close();
        }
    }

    private static String name(int world, int rank, boolean stderr) {
        return (world == 0 ? "" : "spawn" + world + ".") + "rank." + rank + (stderr ? ".stderr" : ".stdout");
    }

    /** The message of these three is only a path. */
    private static IOException explained(String file, IOException failure) {
        String reason =
                switch (failure) {
                    case AccessDeniedException _ -> "Permission denied";
                    case FileAlreadyExistsException _ -> "Not a directory";
                    case NoSuchFileException _ -> "No such file or directory";
                    default -> String.valueOf(failure.getMessage());
                };
        return new IOException(file + ": " + reason, failure);
    }

    private OutputStream file(String name) throws IOException {
        OutputStream stream = open.get(name);
        if (stream == null) {
            if (open.size() == MAX_OPEN) {
                open.pollFirstEntry().getValue().close();
            }
            Path file = path.resolve(name);
            boolean isNew = !Files.exists(file);
            stream = Files.newOutputStream(file, CREATE, created.add(name) ? TRUNCATE_EXISTING : APPEND);
            open.put(name, stream);
            if (isNew) {
                applyUmask(directory + "/" + name, 0x1B6);
            }
        }
        return stream;
    }

    /** A resident coordinator's own umask need not be its caller's. */
    private void applyUmask(String file, int mode) {
        try (var name = NativeBuffer.string(file)) {
            Libc.call("chmod", name.address(), mode & ~umask);
        }
    }
}
