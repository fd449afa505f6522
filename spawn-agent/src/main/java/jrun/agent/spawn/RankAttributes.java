package jrun.agent.spawn;

import java.util.ArrayList;
import java.util.List;
import jrun.linux.ChildAttributes;
import jrun.linux.Limit;
import jrun.protocol.CallerAttributes;
import org.jspecify.annotations.Nullable;

/**
 * The umask, priority and limits of a job's ranks. On the launching host they are all the caller's, as for any command
 * that it runs. Other nodes keep their login's, but for the umask and the soft limits that programs depend on.
 */
public final class RankAttributes {
    private static final List<Limit> EVERYWHERE =
            List.of(Limit.STACK, Limit.CORE, Limit.OPEN_FILES, Limit.LOCKED_MEMORY, Limit.FILE_LOCKS);

    private final CallerAttributes caller;
    private final boolean callersHost;
    private final List<ChildAttributes.Bound> limits = new ArrayList<>();

    /** {@code tag} is the soft limit on file locks by which the job's processes are found. */
    public RankAttributes(CallerAttributes caller, NodeLogin login, long tag) {
        this.caller = caller;
        callersHost = login.isCallers();
        for (Limit limit : callersHost ? List.of(Limit.values()) : EVERYWHERE) {
            int i = limit.ordinal();
            long ownSoft = limit.soft();
            long ownHard = limit.hard();
            long hard = callersHost && limit != Limit.FILE_LOCKS
                    ? Limit.lower(ownHard, caller.hard().get(i))
                    : ownHard;
            long callers = caller.soft().get(i);
            long wanted =
                    switch (limit) {
                        case OPEN_FILES -> Math.max(callers, login.openFiles());
                        // RDMA registers memory, and fails at the usual soft limit.
                        case LOCKED_MEMORY -> Limit.UNLIMITED;
                        case FILE_LOCKS -> tag;
                        default -> callers;
                    };

            if (Limit.lower(wanted, hard) != ownSoft || hard != ownHard) {
                limits.add(new ChildAttributes.Bound(limit, Limit.lower(wanted, hard), hard));
            }
        }
    }

    public ChildAttributes on(@Nullable List<Integer> cpus) {
        return new ChildAttributes(caller.umask(), callersHost ? caller.nice() : null, limits, cpus);
    }
}
