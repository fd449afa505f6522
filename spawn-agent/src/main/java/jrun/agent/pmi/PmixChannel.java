package jrun.agent.pmi;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.FdReader;
import jrun.linux.FdWriter;
import jrun.protocol.wire.Codec;
import jrun.protocol.wire.Framer;

/** One end of the socket pair between an agent and its {@link PmixMain}. Each message is one frame. */
final class PmixChannel implements FdReader.Sink {
    private final EventLoop loop;
    private final int fd;
    private final Consumer<PmixMessage> onMessage;
    private final Runnable onEnd;
    private final FdReader reader;
    private final FdWriter writer;
    private final Framer framer = new Framer(ByteBuffer.allocate(Integer.BYTES));

    PmixChannel(EventLoop loop, int fd, Consumer<PmixMessage> onMessage, Runnable onEnd) {
        this.loop = loop;
        this.fd = fd;
        this.onMessage = onMessage;
        this.onEnd = onEnd;
        reader = new FdReader(loop, fd, this);
        writer = new FdWriter(loop, fd, () -> {});
    }

    void send(PmixMessage message) {
        ByteBuffer body = Codec.encode(PmixMessage.class, message);
        writer.write(ByteBuffer.allocate(Integer.BYTES + body.limit())
                .putInt(body.limit())
                .put(body)
                .array());
    }

    @Override
    public void received(byte[] bytes, int length) {
        framer.feed(ByteBuffer.wrap(bytes, 0, length), body -> onMessage.accept(Codec.decode(PmixMessage.class, body)));
    }

    @Override
    public void ended() {
        onEnd.run();
    }

    void drain() {
        reader.drain();
    }

    void close() {
        reader.stop();
        writer.stop();
        loop.close(fd);
    }
}
