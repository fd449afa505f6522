package jrun.coordinator.streams;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.linux.FileAccess;
import jrun.model.request.Caller;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.protocol.JobSpec;

/** The programs and files that {@code --preload} sends to every node, read as one stream. */
public final class PreloadFiles implements InputPump.Source {
    private static final int CHUNK = 256 << 10;

    private final List<JobSpec.File> files = new ArrayList<>();
    private final List<Path> paths = new ArrayList<>();
    private final Map<String, Path> byName = new HashMap<>();
    private int index;
    private long position;

    public PreloadFiles(List<JobRequest.Program> programs, List<String> extras, Caller caller) throws IOException {
        var callerFiles = new CallerFiles(caller);
        for (JobRequest.Program program : programs) {
            String name = program.command().getFirst();
            String found = FileAccess.findProgram(name, caller.environment(), caller.directory());
            add(name, callerFiles.path(found == null ? name : found));
        }
        for (String name : extras) {
            add(name, callerFiles.path(name));
        }
    }

    public List<JobSpec.File> list() {
        return files;
    }

    @Override
    public byte[] read() throws IOException {
        while (index < files.size() && position == files.get(index).size()) {
            index++;
            position = 0;
        }
        if (index == files.size()) {
            return new byte[0];
        }
        var buffer = new byte[(int) Math.min(CHUNK, files.get(index).size() - position)];
        try (FileChannel file = FileChannel.open(paths.get(index))) {
            int count = file.read(ByteBuffer.wrap(buffer), position);
            if (count <= 0) {
                throw new IOException(paths.get(index) + " has shrunk while it was being sent");
            }
            position += count;
            return Arrays.copyOf(buffer, count);
        }
    }

    private void add(String typed, Path path) throws IOException {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new UsageException(
                    "cannot preload " + typed + ": there is no readable file of that name on this host");
        }
        String name = JobSpec.File.nameOf(typed);
        Path other = byName.putIfAbsent(name, path);
        if (other == null) {
            files.add(new JobSpec.File(name, Files.size(path), Files.isExecutable(path)));
            paths.add(path);
        } else if (!Files.isSameFile(other, path)) {
            throw new UsageException(
                    "cannot preload both " + other + " and " + path + ": they would have one name on the nodes");
        }
    }
}
