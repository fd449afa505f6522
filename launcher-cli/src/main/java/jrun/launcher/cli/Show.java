package jrun.launcher.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.agent.inspect.TopologyReader;
import jrun.diagnostics.format.Format;
import jrun.linux.Installation;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.placement.Binder;
import jrun.model.placement.Share;
import jrun.model.request.JobRequest;
import jrun.model.request.JobRequest.Program;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;
import jrun.protocol.Binding;
import jrun.protocol.HostRanges;

/** The text of {@code -show}: what a launch would do. */
public final class Show {
    private final JobRequest job;
    private final StringBuilder text = new StringBuilder();
    private final Map<Host, List<Integer>> ranksByHost = new LinkedHashMap<>();

    private Show(JobRequest job) {
        this.job = job;
        for (int rank = 0; rank < job.ranks().size(); rank++) {
            Host host = job.ranks().get(rank).slot().host();
            ranksByHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(rank);
        }
    }

    /**
     * Describes a job.
     *
     * @param environment the caller's, which says what GPUs it can see
     */
    public static String describe(JobRequest job, String remoteCommand, Map<String, String> environment) {
        var show = new Show(job);
        show.hosts();
        show.ranks();
        show.programs();
        show.binding(environment);
        show.line("Remote command: " + remoteCommand);
        show.line("  agent      " + ShellWords.join(List.of(Installation.agent())));
        return show.text.toString();
    }

    private void hosts() {
        var names = new LinkedHashSet<String>();
        job.slots().forEach(slot -> names.add(slot.host().name()));
        line("Hosts: " + HostRanges.fold(names) + " ("
                + Format.count(job.slots().size(), "slot") + ", from " + job.hostSource() + ")");
    }

    private void ranks() {
        line("Ranks: " + job.ranks().size() + " on " + Format.count(ranksByHost.size(), "host"));
        int width = 0;
        for (Host host : ranksByHost.keySet()) {
            width = Math.max(width, name(host).length());
        }
        for (Map.Entry<Host, List<Integer>> host : ranksByHost.entrySet()) {
            Map<Map<String, String>, List<Integer>> byVariables = new LinkedHashMap<>();
            for (int rank : host.getValue()) {
                Slot slot = job.ranks().get(rank).slot();
                byVariables
                        .computeIfAbsent(slot.variables(), _ -> new ArrayList<>())
                        .add(rank);
            }
            String name = name(host.getKey());
            String start = "  " + name + " ".repeat(width - name.length() + 2);
            byVariables.forEach((variables, ranks) -> line(start + HostRanges.ranks(ranks) + assignments(variables)));
        }
    }

    private void programs() {
        Map<Integer, List<Integer>> ranksByProgram = new TreeMap<>();
        for (int rank = 0; rank < job.ranks().size(); rank++) {
            int program = job.ranks().get(rank).program();
            ranksByProgram.computeIfAbsent(program, _ -> new ArrayList<>()).add(rank);
        }
        ranksByProgram.forEach((index, ranks) -> {
            Program program = job.programs().get(index);
            line((job.programs().size() == 1 ? "Program: " : "Program " + index + ", " + HostRanges.ranks(ranks) + ": ")
                    + ShellWords.join(program.command()));
            line("  directory  " + ShellWords.join(List.of(program.directory())));
            List<String> inherited = program.inherited();
            if (Program.EVERY_VARIABLE.equals(inherited)) {
                line("  inherits   every variable");
            } else if (inherited != null) {
                line("  inherits   " + (inherited.isEmpty() ? "no variables" : String.join(",", inherited)));
            }
            if (!program.variables().isEmpty()) {
                line("  variables" + assignments(program.variables()));
            }
        });
    }

    private void binding(Map<String, String> callers) {
        Binding binding = job.binding();
        if (binding.isNone()) {
            line("Binding: none");
            return;
        }
        Map.Entry<Host, List<Integer>> first = ranksByHost.entrySet().iterator().next();
        List<Integer> ranks = first.getValue();
        line("Binding: " + summary(binding) + ". It depends on each node's hardware; on one like this machine, "
                + first.getKey().name() + " would give");
        var environment = new HashMap<>(callers);
        environment.putAll(job.programs().getFirst().variables());
        environment.putAll(job.ranks().getFirst().slot().variables());
        try {
            List<Share> shares =
                    Binder.divide(binding, ranks.size(), TopologyReader.ofThisMachine(Map.of()), environment);
            for (int i = 0; i < shares.size(); i++) {
                List<Integer> cpus = shares.get(i).cpus();
                var devices = new HashMap<>(shares.get(i).variables());
                devices.keySet().removeAll(Binder.ALREADY_BOUND.keySet());
                line("  rank " + ranks.get(i)
                        + (cpus == null ? "" : "  CPUs " + HostRanges.numbers(cpus))
                        + assignments(devices));
            }
        } catch (UsageException | IOException e) {
            line("  an error: " + e.getMessage());
        }
    }

    private static String summary(Binding binding) {
        var parts = new ArrayList<String>();
        if (binding.unit() == Binding.Unit.CORE) {
            parts.add(Format.count(binding.cpusPerRank(), "core"));
        } else if (binding.unit() != Binding.Unit.NONE) {
            parts.add(binding.unit() == Binding.Unit.NUMA ? "a NUMA node" : "a socket");
        }
        if (binding.gpusPerRank() > 0) {
            parts.add(Format.count(binding.gpusPerRank(), "GPU"));
        }
        return String.join(" and ", parts) + " for each rank";
    }

    private static String name(Host host) {
        return (host.user() == null ? "" : host.user() + "@")
                + host.name()
                + (host.port() == 0 ? "" : " port=" + host.port());
    }

    private static String assignments(Map<String, String> variables) {
        var words = new ArrayList<String>();
        new TreeMap<>(variables).forEach((name, value) -> words.add(name + "=" + ShellWords.join(List.of(value))));
        return words.isEmpty() ? "" : "  " + String.join(" ", words);
    }

    private void line(String line) {
        text.append(line).append('\n');
    }
}
