package jrun.diagnostics.status;

import java.util.List;
import java.util.Map;
import jrun.model.hosts.Agent;
import jrun.model.lifecycle.RankView;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;
import org.jspecify.annotations.Nullable;

/** A coordinator's answer to a {@link Query}. {@code agents} are by host name, and only a resident pool lists them. */
public record CoordinatorStatus(int pid, boolean resident, Map<String, Agent> agents, List<Job> jobs) {
    /** {@code state} is starting, running or ending. */
    public record Job(
            String id,
            List<String> command,
            long ageNanos,
            String state,
            int size,
            List<String> hosts,
            @Nullable Details details) {}

    /**
     * What a job's ranks are doing. Keys and stacks are null unless they were asked for.
     *
     * @param nowNanos on the clock of the ranks' times
     * @param notes the hang report, and the hosts that did not answer
     */
    public record Details(
            long nowNanos,
            List<RankView> ranks,
            Map<RankView, RankActivity> activities,
            List<String> notes,
            @Nullable Map<String, String> keys,
            @Nullable Map<RankView, RankStack> stacks) {}
}
