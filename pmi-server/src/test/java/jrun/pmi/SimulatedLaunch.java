package jrun.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jrun.pmi.hub.HubOwner;
import jrun.pmi.hub.PmiHub;
import jrun.pmi.hub.SpawnRequest;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.ServerOwner;
import jrun.pmi.wire.Session;
import jrun.protocol.CallerAttributes;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Layout;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiChoice;
import jrun.protocol.PmiMessage;
import jrun.protocol.StdoutKind;

/** The real hub, node servers and sessions of one job named "job", joined by a queue in place of sockets. */
final class SimulatedLaunch implements HubOwner {
    final PmiHub hub = new PmiHub(this);
    final List<String> failures = new ArrayList<>();
    final List<FromAgent.Aborted> aborts = new ArrayList<>();
    final List<PhaseChange> changes = new ArrayList<>();
    final List<SpawnRequest> spawns = new ArrayList<>();
    final Layout layout;

    private final List<NodeServer> servers = new ArrayList<>();
    private final Session[] sessions;
    private final StringBuilder[] replies;
    private final ArrayDeque<Runnable> inFlight = new ArrayDeque<>();

    SimulatedLaunch(int... nodeOfRank) {
        this(PmiChoice.AUTO, nodeOfRank);
    }

    SimulatedLaunch(PmiChoice choice, int... nodeOfRank) {
        layout = layout(nodeOfRank);
        hub.opened(0, "job", layout);
        sessions = new Session[nodeOfRank.length];
        replies = new StringBuilder[nodeOfRank.length];
        var ranksByNode = new ArrayList<List<JobSpec.Rank>>();
        layout.nodes().forEach(node -> ranksByNode.add(new ArrayList<>()));
        for (int rank = 0; rank < nodeOfRank.length; rank++) {
            ranksByNode
                    .get(nodeOfRank[rank])
                    .add(new JobSpec.Rank(rank, 0, false, JobSpec.Wrapper.NONE, Map.of(), null));
        }
        var settings = new JobSpec.Settings(
                CallerAttributes.NONE, false, choice, StdoutKind.AUTO, false, Duration.ZERO, false, false, List.of());
        for (List<JobSpec.Rank> ranks : ranksByNode) {
            var spec = new JobSpec(0, "job", layout, servers.size(), ranks, List.of(), 99, null, settings);
            var server = new NodeServer(spec, new HubLink(spec, ownerOf(spec.node()), 0), (_, _) -> {});
            servers.add(server);
            for (JobSpec.Rank rank : ranks) {
                var out = new StringBuilder();
                replies[rank.rank()] = out;
                sessions[rank.rank()] =
                        new Session(server, rank.rank(), bytes -> out.append(new String(bytes, ISO_8859_1)));
            }
        }
    }

    static Layout layout(int... nodeOfRank) {
        List<String> names = IntStream.rangeClosed(
                        0, IntStream.of(nodeOfRank).max().orElseThrow())
                .mapToObj(node -> "node" + node)
                .toList();
        return Layout.of(names, nodeOfRank, List.of(nodeOfRank.length));
    }

    /** Sends bytes as a rank, and gives all that the rank has been sent since it last looked. */
    String send(int rank, String bytes) {
        sessions[rank].received(bytes.getBytes(ISO_8859_1), bytes.length());
        while (!inFlight.isEmpty()) {
            inFlight.remove().run();
        }
        String received = replies[rank].toString();
        replies[rank].setLength(0);
        return received;
    }

    @Override
    public void send(int job, int node, PmiMessage message) {
        inFlight.add(() -> servers.get(node).deliver(message));
    }

    @Override
    public void spawn(SpawnRequest request) {
        spawns.add(request);
    }

    @Override
    public void fail(int job, int rank, String reason) {
        failures.add(reason);
    }

    @Override
    public void warn(int job, int rank, String text) {
        throw new AssertionError(text);
    }

    @Override
    public void traced(int job, int rank, String command) {
        throw new AssertionError("tracing is off");
    }

    private ServerOwner ownerOf(int node) {
        return new ServerOwner() {
            @Override
            public void progressed(PhaseChange change) {
                changes.add(change);
            }

            @Override
            public void report(FromAgent.JobEvent news) {
                switch (news) {
                    case FromAgent.Pmi pmi -> inFlight.add(() -> hub.received(0, node, pmi.message()));
                    case FromAgent.Aborted abort -> aborts.add(abort);
                    case FromAgent.PmiFailed failed -> failures.add(failed.reason());
                    default -> throw new AssertionError(news);
                }
            }
        };
    }
}
