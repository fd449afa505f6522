package jrun.agent.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.agent.Refusal;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.FileAccess;
import jrun.linux.Sockets;
import jrun.linux.SystemCallException;
import jrun.pmi.node.Violation;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Phase;
import jrun.protocol.PmiChoice;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Offers PMIx to a job's ranks at the cost of one listening socket. The first rank to connect starts a {@link
 * PmixHost}, and connections are relayed to the libpmix in it.
 */
final class PmixService {
    private static final byte[] LOOPBACK = {127, 0, 0, 1};

    private record Client(int fd, byte[] opening) {}

    private final EventLoop loop;
    private final JobSpec spec;
    private final PmiOwner owner;
    private final List<Client> waiting = new ArrayList<>();
    private final List<PmiMessage> early = new ArrayList<>();
    private final Set<Relay> relays = new HashSet<>();
    private final Set<Integer> unfinalized = new HashSet<>();
    private Map<String, String> rankEnvironment = Map.of();
    private @Nullable Doorway doorway;
    private @Nullable HostProcess host;
    private int doorwayPort;
    private int hostPort;
    private boolean failed;

    PmixService(EventLoop loop, JobSpec spec, PmiOwner owner) {
        this.loop = loop;
        this.spec = spec;
        this.owner = owner;
        String library = spec.settings().pmi().pmixLibrary();
        if (library != null && library.startsWith("/") && !FileAccess.exists(library)) {
            throw new Refusal(Refusal.CANNOT_LAUNCH, "--pmix-library " + library + " does not exist");
        }
    }

    /** Gives the port for a rank that is about to start. */
    int open(Map<String, String> environment) {
        if (doorway == null) {
            rankEnvironment = environment;
            doorway = new Doorway(loop, spec.ranks().size(), this::admit, this::fail);
            doorwayPort = doorway.port();
        }
        return doorwayPort;
    }

    void exited(int rank, boolean succeeded) {
        if (host != null) {
            host.channel().drain();
        }
        // Open MPI's finalize is a fence of all ranks, and libpmix would wait in it for this one.
        if (unfinalized.remove(rank) && succeeded && spec.layout().size() > 1) {
            owner.report(new FromAgent.PmiFailed(
                    rank, "exited with 0 without calling MPI_Finalize, for which the other ranks would wait for ever"));
        }
    }

    void deliver(PmiMessage message) {
        if (host == null) {
            early.add(message);
        } else {
            host.channel().send(new HostMessage.FromHub(message));
        }
    }

    void close() {
        if (doorway != null) {
            doorway.close();
        }
        waiting.forEach(client -> Fd.close(client.fd));
        List.copyOf(relays).forEach(Relay::close);
        if (host != null) {
            host.close();
        }
    }

    /** A client's handshake names its job. That is also what libpmix goes by. */
    private boolean admit(Doorway.Visitor visitor) {
        if (!visitor.opening().contains(spec.name())) {
            return false;
        }
        waiting.add(new Client(visitor.take(), visitor.opening().getBytes(ISO_8859_1)));
        PmiChoice.Protocol chosen = spec.settings().pmi().protocol();
        if (chosen == PmiChoice.Protocol.PMI1 || chosen == PmiChoice.Protocol.PMI2) {
            fail(String.valueOf(Violation.ruledOut("PMIx", chosen).getMessage()));
        } else if (host == null && !failed) {
            startHost();
        } else if (hostPort != 0) {
            relayWaiting();
        }
        return true;
    }

    private void startHost() {
        try {
            String directory = owner.scratchDirectory().toString();
            host = new HostProcess(
                    loop,
                    HostProcess.environment(rankEnvironment),
                    directory,
                    this::heard,
                    how -> fail("lost its PMIx server, which " + how));
            host.channel().send(new HostMessage.Serve(spec, directory));
            early.forEach(this::deliver);
            early.clear();
        } catch (IOException | SystemCallException failure) {
            fail("needs a PMIx server, which cannot start: " + failure.getMessage());
        }
    }

    private void heard(HostMessage message) {
        if (message instanceof HostMessage.Listening listening) {
            hostPort = listening.port();
            relayWaiting();
        } else if (message instanceof HostMessage.Progressed(var change)) {
            if (change.phase() == Phase.CONTACTED) {
                unfinalized.add(change.rank());
            } else if (change.phase() == Phase.FINALIZED) {
                unfinalized.remove(change.rank());
            }
            owner.progressed(change);
        } else if (message instanceof HostMessage.Report report) {
            owner.report(report.news());
        }
    }

    private void relayWaiting() {
        while (!waiting.isEmpty()) {
            int server = Sockets.connect(LOOPBACK, hostPort);
            if (server < 0) {
                fail("cannot be joined to its PMIx server: " + new SystemCallException("connect", -server).reason());
                return;
            }
            Client client = waiting.removeLast();
            relays.add(new Relay(loop, client.fd, client.opening, server, relays::remove));
        }
    }

    /** Blames the node's first rank: which one connected is inside libpmix's wire format. */
    private void fail(String reason) {
        if (!failed) {
            failed = true;
            owner.report(new FromAgent.PmiFailed(spec.ranks().getFirst().rank(), reason));
        }
    }
}
