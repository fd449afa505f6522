package jrun.bootstrap.scheduler;

import static jrun.model.text.Text.quote;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.bootstrap.caller.CallerFiles;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostLine;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** The hosts that a batch scheduler has given the caller. */
public final class Allocation {
    private final CallerFiles files;

    public Allocation(CallerFiles files) {
        this.files = files;
    }

    /** Null outside an allocation. */
    public @Nullable HostList hosts() {
        for (Scheduler scheduler : Scheduler.values()) {
            for (String variable : scheduler.variables) {
                String value = variable(variable);
                if (!value.isEmpty()) {
                    var list = new HostList("the " + scheduler.title + " allocation");
                    try {
                        read(variable, value, list);
                    } catch (UsageException e) {
                        throw e.at(list.source() + " in " + variable);
                    }
                    return list;
                }
            }
        }
        return null;
    }

    private enum Scheduler {
        SLURM("Slurm", "SLURM_JOB_NODELIST", "SLURM_NODELIST"),
        PBS("PBS", "PBS_NODEFILE"),
        LSF("LSF", "LSB_MCPU_HOSTS", "LSB_DJOB_HOSTFILE", "LSB_HOSTS"),
        SGE("SGE", "PE_HOSTFILE");

        final String title;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        final List<String> variables;

        Scheduler(String title, String... variables) {
            this.title = title;
            this.variables = List.of(variables);
        }
    }

    private void read(String variable, String value, HostList list) {
        switch (variable) {
            case "PBS_NODEFILE", "LSB_DJOB_HOSTFILE" -> list.addLines(value, text(value));
            case "PE_HOSTFILE" -> list.addLines(value, firstTwoColumns(text(value)));
            case "LSB_HOSTS" -> Text.fields(value).forEach(name -> list.add(new HostLine(name)));
            case "LSB_MCPU_HOSTS" -> pairs(Text.fields(value), pair -> list.add(new HostLine(pair)));
            default -> slurm(value, list);
        }
    }

    private String text(String file) {
        return files.read("node file", file, Limits.HOSTFILE_MEGABYTES);
    }

    /** SGE writes {@code host slots queue processors}. */
    private static String firstTwoColumns(String text) {
        var kept = new StringBuilder();
        text.lines().forEach(line -> {
            List<String> fields = Text.fields(line);
            kept.append(String.join(" ", fields.subList(0, Math.min(2, fields.size()))))
                    .append('\n');
        });
        return kept.toString();
    }

    private static void pairs(List<String> words, Consumer<String> action) {
        if (words.size() % 2 != 0) {
            throw new UsageException("expected pairs of a host and its slot count");
        }
        for (int i = 0; i < words.size(); i += 2) {
            action.accept(words.get(i) + " " + words.get(i + 1));
        }
    }

    private void slurm(String nodeList, HostList list) {
        var names = new HostList(list.source());
        names.addItems(nodeList, Map.of());
        List<Host> nodes = names.hosts();
        List<Integer> counts = slurmCounts(nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            list.add(new Slot(nodes.get(i), Map.of()), counts.get(i));
        }
    }

    /**
     * A prolog has no task counts, and may have no processor counts either. Inside a job step the task counts are the
     * step's, and may cover fewer nodes than the job has.
     */
    private List<Integer> slurmCounts(int nodes) {
        String mismatch = null;
        for (String name : List.of("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")) {
            if (!variable(name).isEmpty()) {
                List<Integer> counts = repeatedCounts(name);
                if (counts.size() == nodes) {
                    return counts;
                }
                mismatch = "it lists " + nodes + " nodes, but " + name + " has counts for " + counts.size();
            }
        }
        if (mismatch != null) {
            throw new UsageException(mismatch + "; name the hosts with -hosts");
        }
        return Collections.nCopies(nodes, 1);
    }

    /** Reads {@code 4(x2),1}. */
    private List<Integer> repeatedCounts(String name) {
        var counts = new ArrayList<Integer>();
        for (String item : variable(name).split(",", -1)) {
            int open = item.endsWith(")") ? item.indexOf("(x") : -1;
            long count = Text.number(open < 0 ? item : item.substring(0, open));
            long times = open < 0 ? 1 : Text.number(item.substring(open + 2, item.length() - 1));
            if (count < 0 || count > Limits.RANKS || times < 0 || times > Limits.HOSTS - counts.size()) {
                throw new UsageException("cannot read " + name + "=" + quote(variable(name))
                        + "; expected counts such as 4(x2),1 for at most " + Limits.HOSTS + " nodes");
            }
            counts.addAll(Collections.nCopies((int) times, (int) count));
        }
        return counts;
    }

    private String variable(String name) {
        return files.caller().environment().getOrDefault(name, "").strip();
    }
}
