package jrun.diagnostics.status;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import jrun.coordinator.resident.PoolLog;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.format.Format;
import jrun.diagnostics.format.Table;
import jrun.diagnostics.monitor.StackTree;
import jrun.linux.ExitStatus;
import jrun.linux.Signals;
import jrun.model.hosts.Agent;
import jrun.model.lifecycle.RankView;
import jrun.protocol.HostRanges;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;

/** Writes {@code jrun status} as tables. */
public final class StatusText {
    /** Up to this many hosts, each has rows of its own, with pids. */
    private static final int FEW_HOSTS = 16;

    private static final int LONGEST_COMMAND = 60;

    private StatusText() {}

    public static String of(StatusCollector status, Colours colours) {
        var sections = new ArrayList<String>();
        status.pools().forEach(pool -> sections.add(pool(pool, colours)));
        List<CoordinatorStatus.Job> jobs =
                status.jobs().stream().map(Map.Entry::getKey).toList();
        sections.add(jobs.isEmpty() ? "No job is running.\n" : jobs(jobs, colours));
        for (CoordinatorStatus.Job job : jobs) {
            CoordinatorStatus.Details details = job.details();
            if (details != null) {
                String heading = jobs.size() > 1 ? colours.bold("Job " + job.id()) + "\n" : "";
                sections.add(heading + ranks(details, job.hosts().size() <= FEW_HOSTS, colours));
                addDetails(details, sections, colours);
            }
        }
        return String.join("\n", sections);
    }

    private static void addDetails(CoordinatorStatus.Details details, List<String> sections, Colours colours) {
        if (!details.notes().isEmpty()) {
            sections.add(colours.yellow(String.join("\n", details.notes())) + "\n");
        }
        Map<String, String> keys = details.keys();
        if (keys != null) {
            var table = new Table("KEY", "VALUE");
            keys.forEach(table::add);
            sections.add(table.render(colours));
        }
        Map<RankView, RankStack> stacks = details.stacks();
        if (stacks != null) {
            sections.add(stacks.isEmpty() ? "No rank has a stack to show.\n" : StackTree.render(stacks, colours));
        }
    }

    private static String pool(CoordinatorStatus pool, Colours colours) {
        Map<String, Agent> agents = pool.agents();
        boolean few = agents.size() <= FEW_HOSTS;
        var table = new Table("HOST", "AGENT PID", "ROUTE");
        Format.groups(
                        agents.entrySet(),
                        host -> few ? host.getKey() : host.getValue().route().text())
                .values()
                .forEach(hosts -> {
                    Agent first = hosts.getFirst().getValue();
                    table.add(
                            HostRanges.fold(
                                    hosts.stream().map(Map.Entry::getKey).toList()),
                            hosts.size() == 1 ? Integer.toString(first.pid()) : "-",
                            first.route().text());
                });
        return "Resident pool (pid " + pool.pid() + ") with " + Format.count(agents.size(), "host")
                + (agents.isEmpty() ? "\n" : ": " + HostRanges.fold(agents.keySet()) + "\n" + table.render(colours))
                + "Its log is " + PoolLog.of(pool.pid()) + "\n";
    }

    private static String jobs(List<CoordinatorStatus.Job> jobs, Colours colours) {
        var table = new Table("JOB", "STATE", "TIME", "RANKS", "HOSTS", "COMMAND");
        for (CoordinatorStatus.Job job : jobs) {
            String command = String.join(" ", job.command()).replace('\n', ' ');
            table.add(
                    job.id(),
                    job.state(),
                    Format.time(job.ageNanos()),
                    Integer.toString(job.size()),
                    Format.shortened(HostRanges.fold(job.hosts())),
                    command.length() > LONGEST_COMMAND ? command.substring(0, LONGEST_COMMAND) + "..." : command);
        }
        return table.render(colours);
    }

    private static String ranks(CoordinatorStatus.Details details, boolean byHost, Colours colours) {
        var table = new Table("RANKS", "HOSTS", "PIDS", "PHASE", "FOR", "STATE", "CPU");
        Function<RankView, List<Object>> likeness =
                rank -> List.of(rank.world(), byHost ? rank.host() : "", rank.phaseInWords(), state(rank, details));
        for (List<RankView> ranks : Format.groups(details.ranks(), likeness).values()) {
            RankView first = ranks.getFirst();
            boolean hasPids = first.pid() != 0
                    && ranks.stream().allMatch(rank -> rank.host().equals(first.host()));
            List<Long> cpu = ranks.stream()
                    .map(details.activities()::get)
                    .filter(Objects::nonNull)
                    .map(activity -> (long) activity.cpuPercent())
                    .toList();
            table.add(
                    Format.numbers(ranks),
                    Format.hosts(ranks),
                    hasPids
                            ? Format.shortened(HostRanges.numbers(
                                    ranks.stream().map(RankView::pid).toList()))
                            : "-",
                    first.phaseInWords(),
                    range(
                            ranks.stream()
                                    .map(rank -> details.nowNanos() - rank.sinceNanos())
                                    .toList(),
                            Format::time),
                    state(first, details),
                    cpu.isEmpty() ? "-" : range(cpu, percent -> percent + "%"));
        }
        return table.render(colours);
    }

    private static String state(RankView rank, CoordinatorStatus.Details details) {
        ExitStatus exit = rank.exit();
        if (exit != null) {
            return exit.signal() == 0 ? "status " + exit.code() : Signals.name(exit.signal());
        }
        RankActivity activity = details.activities().get(rank);
        return activity == null ? "-" : activity.state().words();
    }

    private static String range(List<Long> values, Function<Long, String> write) {
        String least = write.apply(Collections.min(values));
        String most = write.apply(Collections.max(values));
        return least.equals(most) ? least : least + " to " + most;
    }
}
