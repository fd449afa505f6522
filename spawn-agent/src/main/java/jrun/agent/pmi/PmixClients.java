package jrun.agent.pmi;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/** What /proc tells of the processes that are connecting to a job's PMIx server. */
final class PmixClients {
    private static final String SYSTEM_COPY = "libpmix.so.2";
    private static final String FAULT_TOLERANCE = "mpi_ft_enable";

    private PmixClients() {}

    /**
     * Newest first. The owner matters to root, who can read anyone's environment and must not load anyone's library.
     */
    static List<ProcessStat> of(JobSpec spec) {
        var clients = new ArrayList<ProcessStat>();
        String owner = Integer.toUnsignedString(Proc.uid()) + "\t";
        for (int pid : Proc.pids().reversed()) {
            boolean isOfJob = OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/environ"))
                            .contains("PMIX_NAMESPACE=" + spec.name())
                    && Proc.field(Proc.text("/proc/" + pid + "/status"), "Uid:").startsWith(owner);
            ProcessStat process = isOfJob ? ProcessStat.read(pid) : null;
            if (process != null) {
                clients.add(process);
            }
        }
        return clients;
    }

    /**
     * The files of libpmix to try, in order. A rank's own copy is sure to understand it. The system's has to do for a
     * rank that has libpmix built in, or has it inside a container.
     */
    static List<String> libraries(JobSpec spec, List<ProcessStat> clients) {
        String chosen = spec.settings().pmi().pmixLibrary();
        if (chosen != null) {
            return List.of(chosen);
        }
        for (ProcessStat client : clients) {
            for (String mapping : Proc.text("/proc/" + client.pid() + "/maps").split("\n")) {
                if (mapping.contains("/libpmix.so")) {
                    return List.of(mapping.substring(mapping.indexOf('/')), SYSTEM_COPY);
                }
            }
        }
        return List.of(SYSTEM_COPY);
    }

    /**
     * Where Open MPI's fault tolerance is switched on, or null. Only the process itself shows what a script has set.
     */
    static @Nullable String faultToleranceSetting(List<ProcessStat> clients) {
        var files = new LinkedHashSet<String>();
        for (ProcessStat client : clients) {
            String variables = String.join("\n", client.variables());
            String value = Proc.field(variables, "OMPI_MCA_" + FAULT_TOLERANCE + "=");
            if (!value.isEmpty()) {
                return isTrue(value) ? "OMPI_MCA_" + FAULT_TOLERANCE + " or --mca " + FAULT_TOLERANCE : null;
            }
            files.add(Proc.field(variables, "HOME=") + "/.openmpi/mca-params.conf");
        }
        for (String file : files) {
            if (isTrue(Proc.field(Proc.text(file).replace(" ", "").replace("\t", ""), FAULT_TOLERANCE + "="))) {
                return FAULT_TOLERANCE + " in " + file;
            }
        }
        return null;
    }

    private static boolean isTrue(String value) {
        return !value.isEmpty()
                && !List.of("0", "f", "false", "n", "no", "disabled").contains(value);
    }
}
