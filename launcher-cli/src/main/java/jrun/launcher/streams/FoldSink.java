package jrun.launcher.streams;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.linux.OsText;
import jrun.protocol.HostRanges;

/** Keeps one stream's output until the end, then prints each distinct text once, under the hosts that wrote it. */
final class FoldSink implements Sink {
    /** Past this, what has come so far is folded and printed, so that memory stays bounded. */
    private static final int MAX_BYTES = 64 << 20;

    private record Text(Chunk first, ByteArrayOutputStream bytes) {}

    private final SharedStream.Target target;
    private final Map<Long, Text> texts = new TreeMap<>();
    private long size;

    FoldSink(SharedStream.Target target) {
        this.target = target;
    }

    @Override
    public void write(Chunk chunk, long nowMillis) throws IOException {
        if (chunk.bytes().length > 0) {
            texts.computeIfAbsent(chunk.source(), source -> new Text(chunk, new ByteArrayOutputStream()))
                    .bytes
                    .writeBytes(chunk.bytes());
            size += chunk.bytes().length;
        }
        if (size > MAX_BYTES) {
            finish();
        }
    }

    @Override
    public void finish() throws IOException {
        var writers = new LinkedHashMap<ByteBuffer, List<Chunk>>();
        for (Text text : texts.values()) {
            writers.computeIfAbsent(ByteBuffer.wrap(text.bytes.toByteArray()), bytes -> new ArrayList<>())
                    .add(text.first);
        }
        texts.clear();
        size = 0;
        for (Map.Entry<ByteBuffer, List<Chunk>> group : writers.entrySet()) {
            List<Chunk> ranks = group.getValue();
            target.write(OsText.encode(
                    "--- " + HostRanges.fold(ranks.stream().map(Chunk::host).toList()) + " ("
                            + HostRanges.ranks(ranks.stream().map(Chunk::rank).toList()) + ") ---\n"));
            byte[] bytes = group.getKey().array();
            target.write(bytes);
            if (bytes[bytes.length - 1] != '\n') {
                target.write(new byte[] {'\n'});
            }
        }
    }
}
