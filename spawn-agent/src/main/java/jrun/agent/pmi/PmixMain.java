package jrun.agent.pmi;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.Libc;
import jrun.linux.ProcessStat;
import jrun.pmi.node.HubLink;
import jrun.pmi.node.ServerOwner;
import jrun.pmi.pmix.Libpmix;
import jrun.pmi.pmix.PmixServer;
import jrun.protocol.CallerAttributes;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.Layout;
import jrun.protocol.PhaseChange;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import org.jspecify.annotations.Nullable;

/**
 * The process that hosts libpmix for one job on one node, until the agent closes its descriptor 0. It is apart from the
 * agent because libpmix allows one server in a process, jobs need different versions of it, and whatever it leaks or
 * breaks should end with the job.
 *
 * <p>Writes to the agent block, so news is in the agent's socket before the rank that caused it is answered.
 */
public final class PmixMain implements ServerOwner {
    private final EventLoop loop = new EventLoop();
    private final PmixChannel agent;
    private @Nullable PmixServer server;
    private @Nullable Libpmix library;

    private PmixMain(int fd) {
        agent = new PmixChannel(loop, fd, this::obey, loop::stop);
    }

    public static void main(String[] arguments) {
        if (List.of(arguments).contains("--train")) {
            rehearse();
            return;
        }
        try {
            new PmixMain(0).run();
        } catch (RuntimeException failure) {
            System.err.println(failure instanceof Libpmix.Failure ? failure.getMessage() : failure);
            Libc.call("_exit", 1);
        }
        // The agent is waiting, and the JVM's own exit would wait for libpmix's threads.
        Libc.call("_exit", 0);
    }

    @Override
    public void progressed(PhaseChange change) {
        agent.send(new PmixMessage.Progressed(change));
    }

    @Override
    public void report(FromAgent.JobEvent news) {
        agent.send(new PmixMessage.Report(news));
    }

    private void run() {
        loop.run();
        if (server != null && library != null) {
            server.stop(library);
        }
    }

    private void obey(PmixMessage message) {
        if (message instanceof PmixMessage.Serve serve) {
            serve(serve.spec(), serve.directory());
        } else if (message instanceof PmixMessage.FromHub fromHub && server != null && library != null) {
            server.deliver(library, fromHub.message());
        }
    }

    private void serve(JobSpec spec, String directory) {
        // Negative numbers tell the agent that an answer is for this process.
        var hub = new HubLink(spec, this, Integer.MIN_VALUE);
        server = new PmixServer(spec, hub, loop);
        List<ProcessStat> clients = PmixClients.of(spec);
        String faultTolerance = PmixClients.faultToleranceSetting(clients);
        if (faultTolerance != null) {
            hub.failed(
                    spec.ranks().getFirst().rank(),
                    "has Open MPI's fault tolerance switched on, by " + faultTolerance
                            + "\njrun does not tell ranks of each other's deaths, so they would wait for ever. Switch it off, or use Open MPI's mpirun.");
            return;
        }
        var problems = new ArrayList<String>();
        for (String file : PmixClients.libraries(spec, clients)) {
            try {
                library = new Libpmix(file);
            } catch (Libpmix.Failure failure) {
                problems.add(String.valueOf(failure.getMessage()));
                continue;
            }
            hub.trace(spec.ranks().getFirst().rank(), "PMIx is served by " + file);
            server.start(library, directory);
            agent.send(new PmixMessage.Listening());
            return;
        }
        hub.failed(
                spec.ranks().getFirst().rank(),
                "needs PMIx, but no libpmix can be loaded on its host (" + String.join("; ", problems)
                        + "). Install it (Debian: libpmix2; Red Hat: pmix), or name one with --pmix-library");
    }

    /** Goes as far as it can without libpmix, so that the build's class cache holds what a real start needs. */
    private static void rehearse() {
        Fd.Pair link = Fd.socketPair();
        var host = new PmixMain(link.read());
        var agent = new PmixChannel(host.loop, link.write(), refusal -> host.loop.stop(), host.loop::stop);
        var pmi = new PmiChoice(PmiChoice.Protocol.PMIX, false, "/dev/null");
        var spec = new JobSpec(
                0,
                "rehearsal",
                Layout.of(List.of("localhost"), new int[1], List.of(1)),
                0,
                List.of(new JobSpec.Rank(0, 0, false, JobSpec.Wrapper.NONE, Map.of(), null)),
                List.of(new JobSpec.Program(List.of("true"), "/", Map.of(), Map.of())),
                1,
                null,
                new JobSpec.Settings(
                        CallerAttributes.NONE,
                        false,
                        pmi,
                        StdoutKind.AUTO,
                        false,
                        Duration.ZERO,
                        false,
                        false,
                        List.of()));
        agent.send(new PmixMessage.Serve(spec, "/"));
        host.run();
    }
}
