package jrun.agent.pmi;

import java.nio.ByteBuffer;
import java.util.function.Consumer;
import jrun.linux.EventLoop;
import jrun.linux.Inlet;
import jrun.linux.Outlet;
import jrun.protocol.wire.Codec;

/** One end of the socket pair between an agent and its {@link PmixHost}. Each message follows its length. */
final class HostChannel implements Inlet.Sink {
    private final EventLoop loop;
    private final int fd;
    private final Consumer<HostMessage> onMessage;
    private final Runnable onEnd;
    private final Inlet inlet;
    private final Outlet outlet;
    private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
    private ByteBuffer filling = header;
    private boolean inBody;

    HostChannel(EventLoop loop, int fd, Consumer<HostMessage> onMessage, Runnable onEnd) {
        this.loop = loop;
        this.fd = fd;
        this.onMessage = onMessage;
        this.onEnd = onEnd;
        inlet = new Inlet(loop, fd, this);
        outlet = new Outlet(loop, fd, () -> {});
    }

    void send(HostMessage message) {
        ByteBuffer body = Codec.encode(HostMessage.class, message);
        outlet.write(ByteBuffer.allocate(Integer.BYTES + body.limit())
                .putInt(body.limit())
                .put(body)
                .array());
    }

    @Override
    public void received(byte[] bytes, int length) {
        int offset = 0;
        while (offset < length) {
            int count = Math.min(length - offset, filling.remaining());
            filling.put(bytes, offset, count);
            offset += count;
            if (!filling.hasRemaining()) {
                ByteBuffer full = filling.flip();
                inBody = !inBody;
                if (inBody) {
                    filling = ByteBuffer.allocate(full.getInt());
                } else {
                    filling = header.clear();
                    onMessage.accept(Codec.decode(HostMessage.class, full));
                }
            }
        }
    }

    @Override
    public void ended() {
        onEnd.run();
    }

    void drain() {
        inlet.drain();
    }

    void close() {
        inlet.stop();
        outlet.stop();
        loop.close(fd);
    }
}
