package jrun.agent.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jrun.agent.cleanup.JobTag;
import jrun.agent.spawn.NodeLogin;
import jrun.linux.Affinity;
import jrun.linux.Libc;
import jrun.linux.Limit;
import jrun.protocol.CallerAttributes;
import org.jspecify.annotations.Nullable;

/** The umask, limits and processors that a job's ranks inherit. This process takes them on while it starts one. */
final class SpawnAttributes {
    private record Change(Limit limit, long own, long ranks, long hard) {}

    private final CallerAttributes caller;
    private final NodeLogin login;
    private final JobTag tag;
    private @Nullable List<Change> changes;

    SpawnAttributes(CallerAttributes caller, NodeLogin login, JobTag tag) {
        this.caller = caller;
        this.login = login;
        this.tag = tag;
    }

    /** Gives what undoes it. */
    Runnable assume(@Nullable BitSet cpus) {
        List<Change> limits = changes == null ? compare() : changes;
        changes = limits;
        BitSet ownCpus = cpus == null ? null : Affinity.get();
        if (cpus != null) {
            Affinity.set(cpus);
        }
        int umask = Libc.call("umask", caller.umask());
        limits.forEach(change -> change.limit.set(change.ranks, change.hard));
        return () -> {
            limits.forEach(change -> change.limit.set(change.own, change.hard));
            Libc.call("umask", umask);
            if (ownCpus != null) {
                Affinity.set(ownCpus);
            }
        };
    }

    private List<Change> compare() {
        var differences = new ArrayList<Change>();
        want(differences, Limit.STACK, caller.stack());
        want(differences, Limit.CORE, caller.core());
        // RDMA registers memory, and fails at the usual soft limit.
        want(differences, Limit.LOCKED_MEMORY, Limit.UNLIMITED);
        want(differences, Limit.FILE_LOCKS, tag.fileLocks());
        want(differences, Limit.OPEN_FILES, Math.max(caller.openFiles(), login.openFiles()));
        return differences;
    }

    private static void want(List<Change> differences, Limit limit, long wanted) {
        long own = limit.soft();
        if (own != wanted) {
            differences.add(new Change(limit, own, wanted, limit.hard()));
        }
    }
}
