package jrun.agent.uplink;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.agent.job.NodeAgent;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.FdWriter;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.linux.Sockets;
import jrun.linux.TcpTable;
import jrun.protocol.FromAgent;
import jrun.protocol.ToAgent;
import jrun.protocol.wire.Batch;
import jrun.protocol.wire.Liveness;
import jrun.protocol.wire.Ticket;
import org.jspecify.annotations.Nullable;

/**
 * Connects an agent to its coordinator, and exchanges heartbeats. It first dials the address that the login came from,
 * then the coordinator's other addresses, and at last falls back on the login's stdin and stdout. The first route on
 * which a Welcome arrives is kept.
 */
public final class Uplink {
    private static final long OTHER_ADDRESSES_MILLIS = 250;
    private static final long TUNNEL_MILLIS = 1000;

    private final EventLoop loop;
    private final Ticket ticket;
    private final long tunnelMillis;
    /** SSH_CONNECTION: the client's address and port, then this host's. Empty without sshd. */
    private final List<String> login;

    private final List<byte[]> untried = new ArrayList<>();
    private final List<Route> trying = new ArrayList<>();
    private final Batch<FromAgent> outgoing;
    private boolean tunnelTried;
    private @Nullable NodeAgent agent;
    private @Nullable RelayHandler relayHandler;
    private @Nullable Route chosen;
    private @Nullable Liveness liveness;
    private int probe = -1;

    public Uplink(EventLoop loop, Ticket ticket, Map<String, String> environment) {
        this(loop, ticket, environment, TUNNEL_MILLIS);
    }

    Uplink(EventLoop loop, Ticket ticket, Map<String, String> environment, long tunnelMillis) {
        this.tunnelMillis = tunnelMillis;
        this.loop = loop;
        this.ticket = ticket;
        this.outgoing = new Batch<>(loop::defer, this::sendTogether);
        this.login = Proc.columns(environment.getOrDefault("SSH_CONNECTION", ""));
    }

    public void open(NodeAgent owner, RelayHandler beside) {
        relayHandler = beside;
        agent = owner;
        byte[] client = login.isEmpty()
                ? new byte[0]
                : InetAddress.ofLiteral(login.getFirst().split("%", -1)[0]).getAddress();
        for (byte[] address : ticket.addresses()) {
            if (Arrays.equals(address, client)) {
                dial(address);
            } else if (address.length != 4 || address[0] != 127) {
                untried.add(address);
            }
        }
        loop.after(OTHER_ADDRESSES_MILLIS, this::dialOthers);
        loop.after(tunnelMillis, this::tunnel);
        moveOnIfIdle();
    }

    public void send(FromAgent message) {
        outgoing.add(message, message.bulk());
    }

    private void sendTogether(List<FromAgent> messages) {
        if (chosen != null) {
            chosen.send(messages.size() == 1 ? messages.getFirst() : new FromAgent.MessageBatch(messages));
        }
    }

    /** Ends the process, with a status of its own, if no route has ever led to the coordinator. */
    public void requireCheckedIn() {
        if (chosen == null) {
            System.err.println("the agent reached jrun neither by TCP nor over its login");
            Runtime.getRuntime().halt(Ticket.UNREACHABLE_STATUS);
        }
    }

    private void dial(byte[] address) {
        int fd = Sockets.connect(address, ticket.port());
        if (fd >= 0) {
            trying.add(new Route(loop, fd, new FdWriter(loop, fd, () -> {}), ticket, this::received, this::ended));
        }
    }

    private void dialOthers() {
        if (chosen == null) {
            untried.forEach(this::dial);
            untried.clear();
        }
    }

    private void tunnel() {
        if (chosen == null && !tunnelTried) {
            tunnelTried = true;
            Fd.makeNonBlocking(0);
            Fd.makeNonBlocking(1);
            var stdout = new FdWriter(loop, 1, () -> {});
            stdout.write(OsText.encode(Ticket.TUNNEL_MARK));
            trying.add(new Route(loop, 0, stdout, ticket, this::received, this::ended));
        }
    }

    private void moveOnIfIdle() {
        if (trying.isEmpty()) {
            dialOthers();
        }
        if (trying.isEmpty()) {
            tunnel();
        }
        if (trying.isEmpty()) {
            agent().leave();
        }
    }

    private void received(Route route, ToAgent message) {
        if (liveness == null) {
            chosen = route;
            trying.remove(route);
            trying.forEach(Route::close);
            liveness = livenessOf(route);
            route.send(NodeAgent.checkIn());
            scheduleBeat(route, liveness);
        }
        liveness.heard();
        if (!Objects.requireNonNull(relayHandler).takes(message)) {
            agent().receive(message);
        }
    }

    private void ended(Route route) {
        // The end of the login's channel means that the coordinator has given up.
        if (chosen != null || route.fd() == 0) {
            agent().leave();
        } else {
            trying.remove(route);
            moveOnIfIdle();
        }
    }

    private Liveness livenessOf(Route route) {
        if (route.fd() != 0) {
            return new Liveness(
                    ticket.lostMillis(), Sockets.localAddress(route.fd()).getPort(), ticket.port(), true);
        }
        return login.size() == 4
                ? new Liveness(
                        ticket.lostMillis(), Integer.parseInt(login.get(3)), Integer.parseInt(login.get(1)), false)
                : new Liveness(ticket.lostMillis(), 0, 0, false);
    }

    private void scheduleBeat(Route route, Liveness peer) {
        loop.after(Liveness.intervalMillis(ticket.lostMillis()), () -> {
            endProbe(peer);
            if (peer.isLost(TcpTable::read)) {
                route.ended();
            } else {
                route.send(new FromAgent.Heartbeat());
                if (peer.wantsProbe()) {
                    startProbe(route, peer);
                }
                scheduleBeat(route, peer);
            }
        });
    }

    private void startProbe(Route route, Liveness peer) {
        InetSocketAddress coordinator = Sockets.peerAddress(route.fd());
        probe = coordinator == null
                ? -1
                : Sockets.connect(coordinator.getAddress().getAddress(), ticket.port());
        if (probe >= 0) {
            loop.onWritable(probe, () -> endProbe(peer));
        }
    }

    private void endProbe(Liveness peer) {
        if (probe >= 0) {
            if (Sockets.peerAddress(probe) != null) {
                peer.probeSucceeded();
            }
            loop.close(probe);
            probe = -1;
        }
    }

    private NodeAgent agent() {
        return Objects.requireNonNull(agent);
    }
}
