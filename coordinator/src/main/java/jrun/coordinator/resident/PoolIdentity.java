package jrun.coordinator.resident;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.linux.Proc;

/**
 * What ranks inherit from their pool and cannot be given per job. A pool serves only callers whose surroundings are its
 * own: otherwise their ranks would run in another allocation, on other cores, or with groups that the user has lost.
 */
public final class PoolIdentity {
    private PoolIdentity() {}

    static List<String> of(String pid, Map<String, String> environment) {
        String status = Proc.text("/proc/" + pid + "/status");
        var facts =
                new ArrayList<>(List.of(Scheduler.allocationId(environment), Proc.text("/proc/" + pid + "/cgroup")));
        for (String field : List.of("Cpus_allowed_list:", "Mems_allowed_list:", "Gid:", "Groups:")) {
            facts.add(Proc.field(status, field));
        }
        for (String namespace : List.of("mnt", "net", "pid", "uts")) {
            facts.add(Proc.link("/proc/" + pid + "/ns/" + namespace));
        }
        return facts;
    }
}
