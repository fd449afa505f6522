package jrun.coordinator.pool;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.linux.TcpTable;
import jrun.model.hosts.Agent;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.ProtocolException;
import jrun.protocol.wire.SealedConnection;

/** An encrypted link over a byte stream. It posts no event until the peer has proven that it has a secret. */
final class SealedLink implements Link {
    /** The byte stream. {@code write} is called only on {@code sender}, which runs its tasks in order. */
    record Carrier(Agent.Route route, Executor sender, Consumer<byte[]> write, Runnable close) {}

    private final Consumer<PoolEvent> pool;
    private final Carrier carrier;
    private final Liveness liveness;
    private final SealedConnection<FromAgent, ToAgent> connection;
    private volatile boolean proven;

    SealedLink(Consumer<PoolEvent> pool, Map<Integer, byte[]> secrets, Carrier carrier, Liveness liveness) {
        this.pool = pool;
        this.carrier = carrier;
        this.liveness = liveness;
        connection = SealedConnection.accept(secrets::get, carrier.write);
    }

    boolean isProven() {
        return proven;
    }

    void received(ByteBuffer bytes) {
        liveness.heard();
        try {
            connection.received(bytes, message -> {
                proven = true;
                pool.accept(new PoolEvent.Received(connection.agent(), this, message));
            });
        } catch (ProtocolException violation) {
            ended("its connection brought " + violation.getMessage());
            close();
        }
    }

    void ended(String why) {
        if (proven) {
            pool.accept(new PoolEvent.LinkClosed(connection.agent(), this, why));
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
    public Agent.Route route() {
        return carrier.route;
    }
}
