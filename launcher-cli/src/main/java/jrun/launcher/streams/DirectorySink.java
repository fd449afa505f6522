package jrun.launcher.streams;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Set;
import jrun.linux.Libc;
import jrun.linux.NativeBuffer;

/** A file for each rank and stream. Only the busiest are kept open, as a job can have more ranks than descriptors. */
final class DirectorySink implements Sink {
    private static final int MAX_OPEN = 128;

    private final File directory;
    private final int umask;
    private final Set<String> created = new HashSet<>();
    private final LinkedHashMap<String, FileOutputStream> open = new LinkedHashMap<>(16, 0.75f, true);

    /** Empties every rank's files now, so that none from an earlier run passes for this one's. */
    DirectorySink(String path, int ranks, int umask) throws IOException {
        this.directory = new File(path);
        this.umask = umask;
        if (directory.mkdirs()) {
            applyUmask(directory, 0x1FF);
        }
        for (int rank = 0; rank < ranks; rank++) {
            file(name(0, rank, false));
            file(name(0, rank, true));
        }
    }

    @Override
    public void write(Chunk chunk, long nowMillis) throws IOException {
        String name = name(chunk.world(), chunk.rank(), chunk.stderr());
        FileOutputStream file = file(name);
        try {
            file.write(chunk.bytes());
        } catch (IOException failure) {
            throw new IOException(new File(directory, name) + ": " + failure.getMessage(), failure);
        }
    }

    @Override
    public void finish() throws IOException {
        while (!open.isEmpty()) {
            open.pollFirstEntry().getValue().close();
        }
    }

    private static String name(int world, int rank, boolean stderr) {
        return (world == 0 ? "" : "spawn" + world + ".") + "rank." + rank + (stderr ? ".stderr" : ".stdout");
    }

    private FileOutputStream file(String name) throws IOException {
        FileOutputStream stream = open.get(name);
        if (stream == null) {
            if (open.size() == MAX_OPEN) {
                open.pollFirstEntry().getValue().close();
            }
            var file = new File(directory, name);
            boolean isNew = !file.exists();
            stream = new FileOutputStream(file, !created.add(name));
            open.put(name, stream);
            if (isNew) {
                applyUmask(file, 0x1B6);
            }
        }
        return stream;
    }

    /** A resident coordinator's own umask need not be its caller's. */
    private void applyUmask(File file, int mode) {
        try (var path = NativeBuffer.string(file.getPath())) {
            Libc.call("chmod", path.address(), mode & ~umask);
        }
    }
}
