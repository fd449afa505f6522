package jrun.diagnostics.status;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.coordinator.control.ControlConnection;
import jrun.coordinator.job.Coordinator;
import jrun.coordinator.job.RunningJob;
import jrun.diagnostics.monitor.HangReport;
import jrun.diagnostics.monitor.JobInspector;
import jrun.diagnostics.monitor.Stall;
import jrun.linux.Proc;
import jrun.model.hosts.Agent;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/** A coordinator's answers to {@code jrun status}. */
public final class StatusService {
    static final Duration AGENT_TIMEOUT = Duration.ofSeconds(3);
    static final Duration STACK_BUDGET = Duration.ofSeconds(30);

    private StatusService() {}

    /** The query is the client's payload. {@code coordinator} is null in a pool that is only just starting. */
    public static void answer(ControlConnection client, @Nullable Coordinator coordinator, boolean resident)
            throws IOException {
        try {
            CoordinatorStatus status = describe(Codec.decode(Query.class, client.payload()), coordinator, resident);
            client.send(
                    ControlConnection.ACCEPT,
                    ControlConnection.withBuild(Codec.toBytes(CoordinatorStatus.class, status)));
        } catch (RuntimeException failure) {
            // Uncaught, it would end the coordinator and its jobs.
            throw new IOException(failure);
        }
    }

    private static CoordinatorStatus describe(Query query, @Nullable Coordinator coordinator, boolean resident) {
        var agents = new LinkedHashMap<String, Agent>();
        var jobs = new ArrayList<CoordinatorStatus.Job>();
        if (coordinator != null) {
            if (resident) {
                coordinator.agents().forEach((host, agent) -> agents.put(host.name(), agent));
            }
            coordinator.jobs().forEach(job -> jobs.add(describe(job, query)));
        }
        return new CoordinatorStatus(Proc.pid(), resident, agents, jobs);
    }

    private static CoordinatorStatus.Job describe(RunningJob job, Query query) {
        Snapshot snapshot = job.snapshot();
        var inspector = new JobInspector(job, snapshot, AGENT_TIMEOUT);
        List<RankView> ranks = inspector.ranks();
        return new CoordinatorStatus.Job(
                snapshot.id(),
                snapshot.command(),
                snapshot.nowNanos() - snapshot.beganNanos(),
                snapshot.ending() ? "ending" : Stall.in(snapshot) != null ? "starting" : "running",
                ranks.size(),
                ranks.stream().map(RankView::host).distinct().toList(),
                query.jobs().contains(snapshot.id()) ? details(inspector, query) : null);
    }

    private static CoordinatorStatus.Details details(JobInspector inspector, Query query) {
        Map<RankView, RankActivity> activities = inspector.activities();
        Map<String, String> keys = query.keys() ? inspector.keys() : null;
        Map<RankView, RankStack> stacks = query.stacks() ? inspector.stacks(STACK_BUDGET) : null;
        HangReport report = HangReport.of(inspector);
        List<String> notes = report.isEmpty() ? inspector.silence() : report.lines();
        return new CoordinatorStatus.Details(
                inspector.snapshot().nowNanos(), inspector.ranks(), activities, notes, keys, stacks);
    }
}
