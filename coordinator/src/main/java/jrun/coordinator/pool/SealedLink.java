package jrun.coordinator.pool;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.linux.TcpTable;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.ProtocolException;
import jrun.protocol.wire.SealedConnection;

/** The protocol over a stream of bytes. The pool hears nothing of it until the peer has proven its secret. */
final class SealedLink implements Link {
    /** {@code sender} runs tasks in order, and is where {@code write} may be called. */
    record Carrier(String route, Executor sender, Consumer<byte[]> write, Runnable close) {}

    private final Switchboard pool;
    private final Carrier carrier;
    private final Liveness liveness;
    private final SealedConnection<FromAgent, ToAgent> connection;
    private volatile boolean proven;

    SealedLink(Switchboard pool, Carrier carrier, Liveness liveness) {
        this.pool = pool;
        this.carrier = carrier;
        this.liveness = liveness;
        connection = SealedConnection.accept(pool::secretOf, carrier.write);
    }

    boolean isProven() {
        return proven;
    }

    void received(ByteBuffer bytes) {
        liveness.heard();
        try {
            connection.received(bytes, message -> {
                proven = true;
                pool.received(connection.agent(), this, message);
            });
        } catch (ProtocolException violation) {
            ended("its connection brought " + violation.getMessage());
            close();
        }
    }

    void ended(String why) {
        if (proven) {
            pool.closed(connection.agent(), this, why);
        }
    }

    @Override
    public void send(ToAgent message) {
        carrier.sender.execute(() -> connection.send(message));
    }

    @Override
    public void close() {
        carrier.close.run();
    }

    @Override
    public boolean beat(Supplier<List<TcpTable.Entry>> table) {
        send(new ToAgent.Heartbeat());
        return liveness.isLost(table);
    }

    @Override
    public String route() {
        return carrier.route;
    }
}
