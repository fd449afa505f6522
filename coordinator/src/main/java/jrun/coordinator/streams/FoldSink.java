package jrun.coordinator.streams;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import jrun.linux.OsText;
import jrun.protocol.HostRanges;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one stream's output until the end, then prints each distinct text once, under the hosts that wrote it. Texts
 * are cut into blocks that go to a temporary file, and ranks share their blocks for as long as they agree.
 */
final class FoldSink implements Sink {
    private static final int BLOCK = 16 << 10;
    private static final int START = -1;

    /** Bytes, or their hash, after the block with this number. */
    private record Sequel(int previous, ByteBuffer content) {}

    private static final class Text {
        final int rank;
        final String host;
        final ByteArrayOutputStream tail = new ByteArrayOutputStream();
        int lastBlock = START;

        Text(int rank, String host) {
            this.rank = rank;
            this.host = host;
        }
    }

    private final Consumer<byte[]> target;
    private final Path temporaryDirectory;
    private final Map<Long, Text> texts = new TreeMap<>();
    private final Map<Sequel, Integer> blockNumbers = new HashMap<>();
    private final List<Integer> previousBlocks = new ArrayList<>();
    private @Nullable RandomAccessFile blocks;

    FoldSink(Consumer<byte[]> target, Path temporaryDirectory) {
        this.target = target;
        this.temporaryDirectory = temporaryDirectory;
    }

    @Override
    public void write(Chunk chunk) throws IOException {
        byte[] bytes = chunk.bytes();
        for (int at = 0, count; at < bytes.length; at += count) {
            Text text = texts.computeIfAbsent(chunk.source(), _ -> new Text(chunk.rank(), chunk.host()));
            count = Math.min(bytes.length - at, BLOCK - text.tail.size());
            text.tail.write(bytes, at, count);
            if (text.tail.size() == BLOCK) {
                text.lastBlock = store(text.lastBlock, text.tail.toByteArray());
                text.tail.reset();
            }
        }
    }

    @Override
    public void finish() throws IOException {
        var writers = new LinkedHashMap<Sequel, List<Text>>();
        for (Text text : texts.values()) {
            writers.computeIfAbsent(
                            new Sequel(text.lastBlock, ByteBuffer.wrap(text.tail.toByteArray())),
                            _ -> new ArrayList<>())
                    .add(text);
        }
        texts.clear();
        try (RandomAccessFile _ = blocks) {
            for (List<Text> equal : writers.values()) {
                print(equal);
            }
        }
    }

    private void print(List<Text> equal) throws IOException {
        target.accept(OsText.encode(
                "--- " + HostRanges.fold(equal.stream().map(text -> text.host).toList()) + " ("
                        + HostRanges.ranks(equal.stream().map(text -> text.rank).toList()) + ") ---\n"));
        var numbers = new ArrayDeque<Integer>();
        for (int number = equal.getFirst().lastBlock; number != START; number = previousBlocks.get(number)) {
            numbers.addFirst(number);
        }
        byte[] block = new byte[BLOCK];
        for (int number : numbers) {
            blockFile(number).readFully(block);
            target.accept(block);
        }
        byte[] tail = equal.getFirst().tail.toByteArray();
        target.accept(tail);
        if ((tail.length > 0 ? tail[tail.length - 1] : block[BLOCK - 1]) != '\n') {
            target.accept(new byte[] {'\n'});
        }
    }

    private int store(int previous, byte[] block) throws IOException {
        try {
            var sequel = new Sequel(
                    previous,
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(block)));
            Integer known = blockNumbers.get(sequel);
            if (known != null) {
                return known;
            }
            int number = previousBlocks.size();
            blockFile(number).write(block);
            previousBlocks.add(previous);
            blockNumbers.put(sequel, number);
            return number;
        } catch (IOException | NoSuchAlgorithmException failure) {
            throw new IOException(
                    "--fold cannot keep it in " + temporaryDirectory + " (set TMPDIR): " + failure.getMessage(),
                    failure);
        }
    }

    /** The file has no name, so it goes with this process. */
    private RandomAccessFile blockFile(int number) throws IOException {
        if (blocks == null) {
            Path file = Files.createTempFile(temporaryDirectory, "jrun-fold", "");
            blocks = new RandomAccessFile(file.toFile(), "rw");
            Files.delete(file);
        }
        blocks.seek((long) number * BLOCK);
        return blocks;
    }
}
