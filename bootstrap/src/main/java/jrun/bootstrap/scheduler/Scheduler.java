package jrun.bootstrap.scheduler;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jrun.bootstrap.caller.CallerFiles;
import jrun.model.hosts.HostLine;
import jrun.model.hosts.HostList;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * A batch system, recognised by the variables that it sets for a job. Where those of several are set, the first one
 * here counts.
 */
@SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
public enum Scheduler {
    SLURM("Slurm", null, "SLURM_JOB_NODELIST", "SLURM_NODELIST"),
    PBS("PBS", "PBS_NODEFILE", "PBS_NODEFILE"),
    LSF("LSF", "LSB_DJOB_HOSTFILE", "LSB_MCPU_HOSTS", "LSB_DJOB_HOSTFILE", "LSB_HOSTS"),
    SGE("SGE", "PE_HOSTFILE", "PE_HOSTFILE");

    private final String title;

    /** Names a file that the scheduler removes when the job ends. Slurm has none, and is asked instead. */
    final @Nullable String nodeFileVariable;

    /** The first of these that has a value gives the hosts. */
    private final List<String> hostVariables;

    Scheduler(String title, @Nullable String nodeFileVariable, String... hostVariables) {
        this.title = title;
        this.nodeFileVariable = nodeFileVariable;
        this.hostVariables = List.of(hostVariables);
    }

    /** The id of the allocation that this environment belongs to, or "" outside one. */
    public static String allocationId(Map<String, String> environment) {
        for (Scheduler scheduler : values()) {
            String id = scheduler.jobId(environment);
            if (id != null) {
                return id;
            }
        }
        return "";
    }

    /** The hosts and slots of the caller's allocation, or null outside one. */
    public static @Nullable HostList allocatedHosts(CallerFiles files) {
        for (Scheduler scheduler : values()) {
            String variable = scheduler.hostVariable(files.caller().environment());
            if (variable != null) {
                var list = new HostList("the " + scheduler.title + " allocation");
                try {
                    scheduler.read(variable, files, list);
                } catch (UsageException e) {
                    throw e.at(list.source() + " in " + variable);
                }
                return list;
            }
        }
        return null;
    }

    /** Null outside a job of this scheduler. */
    public @Nullable String jobId(Map<String, String> environment) {
        return switch (this) {
            case SLURM -> environment.getOrDefault("SLURM_JOB_ID", environment.get("SLURM_JOBID"));
            case PBS -> environment.get("PBS_JOBID");
            case LSF -> withArrayIndex(environment.get("LSB_JOBID"), environment.get("LSB_JOBINDEX"));
            case SGE ->
                environment.containsKey("PE_HOSTFILE")
                        ? withArrayIndex(environment.getOrDefault("JOB_ID", ""), environment.get("SGE_TASK_ID"))
                        : null;
        };
    }

    /** The tasks of an LSF or SGE job array share one id. Outside an array the index is 0 or "undefined". */
    private static @Nullable String withArrayIndex(@Nullable String id, @Nullable String index) {
        return id != null && index != null && Text.number(index) > 0 ? id + "." + index : id;
    }

    @Nullable
    String hostVariable(Map<String, String> environment) {
        for (String variable : hostVariables) {
            if (!environment.getOrDefault(variable, "").isBlank()) {
                return variable;
            }
        }
        return null;
    }

    private void read(String variable, CallerFiles files, HostList list) {
        Map<String, String> environment = files.caller().environment();
        String value = environment.getOrDefault(variable, "").strip();
        if (this == SLURM) {
            new SlurmJob(environment).addSlots(list);
        } else if (variable.equals(nodeFileVariable)) {
            String text = files.read("node file", value, Limits.HOSTFILE_MEGABYTES);
            list.addLines(value, this == SGE ? firstTwoColumns(text) : text);
        } else if (variable.equals("LSB_HOSTS")) {
            Text.fields(value).forEach(name -> list.add(new HostLine(name)));
        } else {
            addPairs(Text.fields(value), list);
        }
    }

    /** SGE writes {@code host slots queue processors}. */
    private static String firstTwoColumns(String text) {
        return text.lines()
                .map(line -> Text.fields(line).stream().limit(2).collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"));
    }

    private static void addPairs(List<String> words, HostList list) {
        if (words.size() % 2 != 0) {
            throw new UsageException("expected pairs of a host and its slot count");
        }
        for (int i = 0; i < words.size(); i += 2) {
            list.add(new HostLine(words.get(i) + " " + words.get(i + 1)));
        }
    }
}
