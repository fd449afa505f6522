package jrun.bootstrap.scheduler;

import static jrun.model.text.Text.quote;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;

/** What Slurm says about the caller's job, in its variables and through squeue. */
public record SlurmJob(Map<String, String> environment) {
    private static final List<String> OVER = List.of(
            "COMPLETING",
            "COMPLETED",
            "CANCELLED",
            "FAILED",
            "TIMEOUT",
            "NODE_FAIL",
            "PREEMPTED",
            "OUT_OF_MEMORY",
            "DEADLINE");

    /** Throws {@link UsageException} if the node list is malformed. */
    public List<Host> nodes() {
        String variable = Scheduler.SLURM.hostVariable(environment);
        var names = new HostList("the Slurm allocation");
        names.addItems(variable == null ? "" : variable(variable), Map.of());
        return names.hosts();
    }

    void addSlots(HostList list) {
        List<Host> nodes = nodes();
        List<Integer> counts = slotCounts(nodes.size());
        for (int i = 0; i < nodes.size(); i++) {
            list.add(new Slot(nodes.get(i), Map.of()), counts.get(i));
        }
    }

    /**
     * A prolog has no task counts, and may have no processor counts either. Inside a job step the task counts are the
     * step's, and may cover fewer nodes than the job has.
     */
    private List<Integer> slotCounts(int nodes) {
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
        return environment.getOrDefault(name, "").strip();
    }

    /** One task of a job array has the array's own id, for which squeue lists every task. */
    static boolean isOver(String job, String rows) {
        return rows.contains("Invalid job id")
                || rows.lines()
                        .map(Proc::columns)
                        .anyMatch(row -> row.size() == 2 && row.getFirst().equals(job) && OVER.contains(row.getLast()));
    }

    String squeue(String job) throws InterruptedException {
        String path = FileAccess.findProgram("squeue", environment, "/");
        if (path == null) {
            return "";
        }
        try {
            var builder = new ProcessBuilder(path, "--noheader", "--states=all", "--format=%A %T", "--jobs=" + job);
            Process squeue = builder.redirectInput(Redirect.from(new File("/dev/null")))
                    .redirectErrorStream(true)
                    .start();
            String answer = squeue.waitFor(10, TimeUnit.SECONDS)
                    ? OsText.decode(squeue.getInputStream().readAllBytes())
                    : "";
            squeue.destroyForcibly();
            return answer;
        } catch (IOException noAnswer) {
            return "";
        }
    }
}
