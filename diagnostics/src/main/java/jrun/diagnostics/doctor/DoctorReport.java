package jrun.diagnostics.doctor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.job.AcquireResult;
import jrun.coordinator.job.Coordinator;
import jrun.diagnostics.format.Format;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.lifecycle.JobSpecFactory;
import jrun.model.request.BootstrapOptions;
import jrun.protocol.JobSpec;
import jrun.protocol.NodeFacts;
import jrun.protocol.Question;
import jrun.protocol.Reply;
import org.jspecify.annotations.Nullable;

/** Runs the checks of {@code jrun doctor}, and holds their results. The maps are by host. */
public record DoctorReport(
        List<String> hosts,
        Map<String, HostFacts> machines,
        Map<String, Reply.Program> programs,
        List<Finding> findings) {

    /** {@code log} hears of each step. */
    public static DoctorReport of(
            List<Host> hosts,
            BootstrapOptions access,
            @Nullable String programName,
            Coordinator coordinator,
            CallerProcess caller,
            Consumer<String> log) {
        log.accept("logging in to " + Format.count(hosts.size(), "host"));
        AcquireResult acquired = coordinator.call(hosts, access, caller);
        var agents = new LinkedHashMap<String, Agent>();
        var failures = new LinkedHashMap<String, LoginFailure>();
        var labels = new LinkedHashSet<String>();
        for (Host host : hosts) {
            // One name may stand for several accounts or ports.
            String label = labels.contains(host.name())
                    ? (host.user() == null ? "" : host.user() + "@")
                            + host.name()
                            + (host.port() == 0 ? "" : " port=" + host.port())
                    : host.name();
            labels.add(label);
            Optional.ofNullable(acquired.agents().get(host)).ifPresent(agent -> agents.put(label, agent));
            Optional.ofNullable(acquired.failures().get(host)).ifPresent(failure -> failures.put(label, failure));
        }
        var findings = new ArrayList<>(logins(agents, failures));
        var query = new AgentQuery(coordinator.pool(), agents);

        log.accept("reading clocks, names, limits and devices");
        List<Finding> clocks = ClockCheck.of(query.readClocks());
        Map<String, HostFacts> machines = survey(agents, query);
        findings.addAll(NameCheck.of(machines));

        log.accept("connecting hosts to each other");
        findings.addAll(TcpCheck.run(machines, query));
        findings.addAll(clocks);

        log.accept("looking for the directory and the program");
        Map<String, String> environment = caller.caller().environment();
        String directory = caller.caller().directory();
        var program = new Question.Program(new JobSpec.Program(
                Stream.ofNullable(programName).toList(), directory, JobSpecFactory.portable(environment), Map.of()));
        Map<String, Reply.Program> programs = query.ask(_ -> program, Reply.Program.class);
        findings.addAll(ProgramCheck.of(programs, directory));

        var nodes = new LinkedHashMap<String, NodeFacts>();
        machines.forEach((host, machine) -> nodes.put(host, machine.facts()));
        findings.addAll(NodeChecks.all(nodes, environment));
        findings.addAll(query.silences());
        return new DoctorReport(List.copyOf(labels), machines, programs, findings);
    }

    public long count(Finding.Level level) {
        return findings.stream().filter(finding -> finding.level() == level).count();
    }

    private static List<Finding> logins(Map<String, Agent> agents, Map<String, LoginFailure> failures) {
        var findings = new ArrayList<>(Finding.fold(
                "login", agents, agent -> Finding.Verdict.ok(agent.local() ? "this machine needs none" : "logged in")));
        for (Finding failed : Finding.fold(
                "login",
                failures,
                failure -> Finding.Verdict.failure(
                        (failure.kind().description() + "\n" + failure.detail()).strip(),
                        failure.kind().remedy()))) {
            findings.add(Finding.Verdict.failure(
                            failed.text(),
                            failed.remedy().replace("HOST", failed.hosts().getFirst()))
                    .on(failed.check(), failed.hosts()));
        }
        findings.addAll(Finding.fold(
                "check-in",
                agents,
                agent -> agent.route() instanceof Agent.Route.Ssh
                        ? Finding.Verdict.warning(
                                "agent connected " + agent.route().text() + ", as it could not call this host by TCP",
                                "Jobs run, but start later. Open a port in this host's firewall and name it with --port.")
                        : agent.local()
                                ? null
                                : Finding.Verdict.ok(
                                        "agent connected " + agent.route().text())));
        return findings;
    }

    private static Map<String, HostFacts> survey(Map<String, Agent> agents, AgentQuery query) {
        List<String> hosts = List.copyOf(agents.keySet());
        var peers = new HashMap<String, List<String>>();
        for (int i = 0; i < hosts.size(); i++) {
            peers.put(hosts.get(i), Peers.of(hosts, i));
        }
        Function<String, Agent> agentOf = host -> Objects.requireNonNull(agents.get(host));
        Function<String, List<String>> peersOf = host -> peers.getOrDefault(host, List.of());
        Function<String, Question> question = host -> new Question.Node(Stream.concat(
                        Stream.of(agentOf.apply(host).hostName()),
                        peersOf.apply(host).stream().map(peer -> HostFacts.publicName(peer, agentOf.apply(peer))))
                .toList());
        var machines = new LinkedHashMap<String, HostFacts>();
        query.ask(question, Reply.Node.class)
                .forEach((host, reply) -> machines.put(
                        host, new HostFacts(host, agentOf.apply(host), reply.facts(), peersOf.apply(host))));
        return machines;
    }
}
