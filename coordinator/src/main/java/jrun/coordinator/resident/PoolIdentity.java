package jrun.coordinator.resident;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.linux.Proc;
import jrun.model.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * What ranks inherit from their pool and cannot be given per job. A pool serves only callers whose surroundings are its
 * own: otherwise their ranks would run in another allocation, on other cores, or with groups that the user has lost.
 */
public final class PoolIdentity {
    private PoolIdentity() {}

    static List<String> of(String pid, Map<String, String> environment) {
        String status = Proc.text("/proc/" + pid + "/status");
        var facts = new ArrayList<>(List.of(allocation(environment), Proc.text("/proc/" + pid + "/cgroup")));
        for (String field : List.of("Cpus_allowed_list:", "Mems_allowed_list:", "Gid:", "Groups:")) {
            facts.add(Proc.field(status, field));
        }
        for (String namespace : List.of("mnt", "net", "pid", "uts")) {
            facts.add(Proc.link("/proc/" + pid + "/ns/" + namespace));
        }
        return facts;
    }

    /** The scheduler's id for the allocation, or nothing outside one. */
    public static String allocation(Map<String, String> environment) {
        for (String name : List.of("SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID")) {
            if (environment.containsKey(name)) {
                return environment.get(name);
            }
        }
        // Under LSF and Grid Engine, the tasks of a job array share its id.
        if (environment.containsKey("LSB_JOBID")) {
            return environment.get("LSB_JOBID") + arrayIndex(environment.get("LSB_JOBINDEX"));
        }
        return environment.containsKey("PE_HOSTFILE")
                ? environment.getOrDefault("JOB_ID", "") + arrayIndex(environment.get("SGE_TASK_ID"))
                : "";
    }

    /** Outside an array the index is 0 or "undefined". */
    private static String arrayIndex(@Nullable String index) {
        return index != null && Text.number(index) > 0 ? "." + index : "";
    }
}
