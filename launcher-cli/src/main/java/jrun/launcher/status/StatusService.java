package jrun.launcher.status;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.launcher.diagnose.HangReport;
import jrun.launcher.diagnose.Probe;
import jrun.launcher.diagnose.Stall;
import jrun.launcher.job.RankView;
import jrun.launcher.job.Snapshot;
import jrun.launcher.pool.Agent;
import jrun.launcher.resident.Frames;
import jrun.launcher.run.Coordinator;
import jrun.launcher.run.RunningJob;
import jrun.linux.Proc;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;
import jrun.protocol.wire.Codec;
import org.jspecify.annotations.Nullable;

/** A coordinator's answers to {@code jrun status}. */
public final class StatusService {
    static final Duration PATIENCE = Duration.ofSeconds(3);
    static final Duration STACK_BUDGET = Duration.ofSeconds(30);

    private StatusService() {}

    /** The query is the client's payload. {@code coordinator} is null in a pool that is only just starting. */
    public static void answer(Frames client, @Nullable Coordinator coordinator, boolean resident) throws IOException {
        Envelope envelope = Envelope.open(client.bytes());
        byte[] answer = {};
        try {
            if (envelope.isOfThisBuild()) {
                Query query = Codec.decode(Query.class, envelope.message());
                answer = Codec.toBytes(Overview.class, overview(query, coordinator, resident));
            }
        } catch (RuntimeException failure) {
            // Uncaught, it would end the coordinator and its jobs.
            throw new IOException(failure);
        }
        client.send(Frames.ACCEPT, Envelope.seal(answer));
    }

    private static Overview overview(Query query, @Nullable Coordinator coordinator, boolean resident) {
        var agents = new LinkedHashMap<String, Agent>();
        var jobs = new ArrayList<Overview.Job>();
        if (coordinator != null) {
            if (resident) {
                coordinator.agents().forEach((host, agent) -> agents.put(host.name(), agent));
            }
            coordinator.jobs().forEach(job -> jobs.add(describe(job, query)));
        }
        return new Overview(Proc.pid(), resident, agents, jobs);
    }

    private static Overview.Job describe(RunningJob job, Query query) {
        Snapshot snapshot = job.snapshot();
        var probe = new Probe(job, snapshot, PATIENCE);
        List<RankView> ranks = probe.ranks();
        return new Overview.Job(
                snapshot.id(),
                snapshot.command(),
                snapshot.nowNanos() - snapshot.beganNanos(),
                snapshot.ending() ? "ending" : Stall.in(snapshot) != null ? "starting" : "running",
                ranks.size(),
                ranks.stream().map(RankView::host).distinct().toList(),
                query.jobs().contains(snapshot.id()) ? details(probe, query) : null);
    }

    private static Overview.Details details(Probe probe, Query query) {
        Map<RankView, RankActivity> activities = probe.activities();
        Map<String, String> keys = query.keys() ? probe.keys() : null;
        Map<RankView, RankStack> stacks = query.stacks() ? probe.stacks(STACK_BUDGET) : null;
        HangReport report = HangReport.of(probe);
        List<String> notes = report.isEmpty() ? probe.silence() : report.lines();
        return new Overview.Details(probe.snapshot().nowNanos(), probe.ranks(), activities, notes, keys, stacks);
    }
}
