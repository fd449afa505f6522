package jrun.agent.pmi;

import java.util.ArrayList;
import java.util.List;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.protocol.JobSpec;

/** Finds the libpmix that suits a job whose ranks are connecting. */
final class PmixLibraries {
    private static final String SYSTEM_COPY = "libpmix.so.2";

    private PmixLibraries() {}

    /**
     * In order of preference. A rank's own copy is sure to understand it. The system's has to do for a rank that has
     * libpmix built in, or has it inside a container.
     */
    static List<String> candidates(JobSpec spec) {
        String chosen = spec.settings().pmi().pmixLibrary();
        if (chosen != null) {
            return List.of(chosen);
        }
        var candidates = new ArrayList<String>();
        for (int pid : Proc.pids().reversed()) {
            if (candidates.isEmpty() && isOfJob(pid, spec.name())) {
                addMappedCopy(pid, candidates);
            }
        }
        candidates.add(SYSTEM_COPY);
        return candidates;
    }

    /** The owner matters to root, who can read anyone's environment and must not load anyone's library. */
    private static boolean isOfJob(int pid, String job) {
        String directory = "/proc/" + pid;
        return OsText.splitAtNul(Proc.bytes(directory + "/environ")).contains("PMIX_NAMESPACE=" + job)
                && Proc.field(Proc.text(directory + "/status"), "Uid:")
                        .startsWith(Integer.toUnsignedString(Proc.uid()) + "\t");
    }

    private static void addMappedCopy(int pid, List<String> candidates) {
        for (String mapping : Proc.text("/proc/" + pid + "/maps").split("\n")) {
            if (mapping.contains("/libpmix.so")) {
                candidates.add(mapping.substring(mapping.indexOf('/')));
                return;
            }
        }
    }
}
