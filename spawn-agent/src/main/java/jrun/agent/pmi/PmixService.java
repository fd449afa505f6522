package jrun.agent.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import jrun.agent.spawn.LaunchException;
import jrun.linux.EventLoop;
import jrun.linux.ExitStatus;
import jrun.linux.Fd;
import jrun.linux.FileAccess;
import jrun.linux.Libc;
import jrun.linux.SystemCallException;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Phase;
import jrun.protocol.PmiChoice;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/**
 * Offers PMIx to a job's ranks at the cost of one listening socket. The first rank to connect starts a {@link
 * PmixMain}, and connections are relayed to the libpmix in it.
 */
final class PmixService {
    private static final long RETRY_MILLIS = 2;

    private record Client(int fd, int rank, byte[] opening) {}

    private final EventLoop loop;
    private final JobSpec spec;
    private final PmiOwner owner;
    private final List<Client> waiting = new ArrayList<>();
    private final List<PmiMessage> early = new ArrayList<>();
    private final Set<SocketProxy> proxies = new HashSet<>();
    private final Map<Integer, SocketProxy> proxyOfRank = new HashMap<>();
    private final HangUps hangUps = new HangUps();
    private final Set<Integer> unfinalized = new HashSet<>();
    private Map<String, String> rankEnvironment = Map.of();
    private @Nullable LoopbackListener listener;
    private @Nullable PmixProcess process;

    private int listenerPort;
    private boolean starting;
    private boolean listening;
    private boolean failed;

    PmixService(EventLoop loop, JobSpec spec, PmiOwner owner) {
        this.loop = loop;
        this.spec = spec;
        this.owner = owner;
        String library = spec.settings().pmi().pmixLibrary();
        if (library != null && library.startsWith("/") && !FileAccess.exists(library)) {
            throw new LaunchException(ExitStatus.CANNOT_LAUNCH, "--pmix-library " + library + " does not exist");
        }
    }

    /** Gives the port for a rank that is about to start. */
    int open(Map<String, String> environment) {
        if (listener == null) {
            rankEnvironment = environment;
            listener = new LoopbackListener(loop, spec.ranks().size(), this::admit, this::fail);
            listenerPort = listener.port();
        }
        return listenerPort;
    }

    void exited(int rank, boolean succeeded) {
        if (process != null) {
            process.channel().drain();
        }
        // Open MPI's finalize is a fence of all ranks, and libpmix would wait in it for this one.
        if (unfinalized.remove(rank) && succeeded && spec.layout().size() > 1) {
            owner.report(new FromAgent.PmiFailed(
                    rank, "exited with 0 without calling MPI_Finalize, for which the other ranks would wait for ever"));
        }
    }

    long nanosSinceHangUp(int rank) {
        return hangUps.nanosSince(rank);
    }

    void deliver(PmiMessage message) {
        if (process == null) {
            early.add(message);
        } else {
            process.channel().send(new PmixMessage.FromHub(message));
        }
    }

    void close(Runnable closed) {
        failed = true;
        if (listener != null) {
            listener.close();
        }
        waiting.forEach(client -> Fd.close(client.fd));
        waiting.clear();
        List.copyOf(proxies).forEach(SocketProxy::close);
        if (process == null) {
            closed.run();
        } else {
            process.close(closed);
        }
    }

    /** In every version of libpmix, a client's handshake has its namespace, a NUL, and its rank in network order. */
    private boolean admit(LoopbackListener.Connection connection) {
        byte[] opening = connection.opening().getBytes(ISO_8859_1);
        int name = connection.opening().indexOf(spec.name() + "\0");
        int rankAt = name + spec.name().length() + 1;
        if (name < 0 || opening.length < rankAt + Integer.BYTES) {
            return false;
        }
        int rank = ByteBuffer.wrap(opening).getInt(rankAt);
        boolean second = isConnected(rank);
        waiting.add(new Client(connection.take(), rank, opening));
        if (second && owner.refuseSecondInitializer(rank, true)) {
            failed = true;
        }
        if (failed) {
            return true;
        }
        PmiChoice.Protocol chosen = spec.settings().pmi().protocol();
        if (chosen == PmiChoice.Protocol.PMI1 || chosen == PmiChoice.Protocol.PMI2) {
            fail(String.valueOf(PmiProtocolException.ruledOut("PMIx", chosen).getMessage()));
        } else if (!starting) {
            starting = true;
            owner.worker().run(this::makeDirectories, this::startProcess);
        } else if (listening) {
            connectWaiting();
        }
        return true;
    }

    /** The end of an earlier session's connection may be waiting to be read. */
    private boolean isConnected(int rank) {
        SocketProxy earlier = proxyOfRank.get(rank);
        if (earlier != null) {
            earlier.drain();
        }
        return (proxyOfRank.containsKey(rank) && unfinalized.contains(rank))
                || waiting.stream().anyMatch(client -> client.rank == rank);
    }

    /** Ranks empty their session directory when they finalize, so the server's socket is in the one above it. */
    private Path makeDirectories() {
        try {
            return Files.createDirectories(owner.scratchDirectory().resolve("pmix"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure.getMessage(), failure);
        }
    }

    private void startProcess(Supplier<Path> made) {
        if (failed) {
            return;
        }
        try {
            Path session = made.get();
            String directory = String.valueOf(session.getParent());
            process = new PmixProcess(
                    loop,
                    PmixProcess.environment(rankEnvironment, directory),
                    directory,
                    this::heard,
                    how -> fail("lost its PMIx server, which " + how));
            process.channel().send(new PmixMessage.Serve(spec, session.toString()));
            early.forEach(this::deliver);
            early.clear();
        } catch (UncheckedIOException | SystemCallException failure) {
            fail("needs a PMIx server, which cannot start: " + failure.getMessage());
        }
    }

    private void heard(PmixMessage message) {
        if (message instanceof PmixMessage.Listening) {
            listening = true;
            connectWaiting();
        } else if (message instanceof PmixMessage.Progressed(var change)) {
            if (change.phase() == Phase.CONTACTED) {
                unfinalized.add(change.rank());
            } else if (change.phase() == Phase.FINALIZED) {
                unfinalized.remove(change.rank());
                hangUps.forget(change.rank());
            }
            owner.progressed(change);
        } else if (message instanceof PmixMessage.Report report) {
            owner.report(report.news());
        }
    }

    private void connectWaiting() {
        while (!waiting.isEmpty() && !failed) {
            int server = Objects.requireNonNull(process).connect();
            if (server == -Libc.EAGAIN) {
                // More ranks have come at once than the kernel queues for a listener.
                loop.after(RETRY_MILLIS, this::connectWaiting);
                return;
            }
            if (server < 0) {
                fail("cannot be joined to its PMIx server: " + new SystemCallException("connect", -server).reason());
                return;
            }
            Client client = waiting.removeLast();
            var proxy = new SocketProxy(loop, client.fd, client.opening, server, closed -> hungUp(client.rank, closed));
            proxies.add(proxy);
            proxyOfRank.put(client.rank, proxy);
            hangUps.forget(client.rank);
        }
    }

    private void hungUp(int rank, SocketProxy proxy) {
        proxies.remove(proxy);
        if (proxyOfRank.remove(rank, proxy) && unfinalized.contains(rank)) {
            hangUps.add(rank, true);
        }
    }

    /** For trouble that concerns all the node's ranks, and is put down to the first. */
    private void fail(String reason) {
        if (!failed) {
            failed = true;
            owner.report(new FromAgent.PmiFailed(spec.ranks().getFirst().rank(), reason));
        }
    }
}
