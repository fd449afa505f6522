package jrun.diagnostics.status;

import java.util.ArrayList;
import java.util.Locale;
import jrun.coordinator.resident.PoolLog;
import jrun.diagnostics.format.Json;
import jrun.linux.ExitStatus;
import jrun.model.lifecycle.RankView;
import jrun.protocol.Phase;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;

/** {@code jrun status --json}. docs/troubleshooting.md gives the shape, which scripts rely on. */
public final class StatusJson {
    private StatusJson() {}

    public static Json of(StatusCollector status) {
        return new Json()
                .with("pools", status.pools().stream().map(StatusJson::pool).toList())
                .with(
                        "jobs",
                        status.jobs().stream()
                                .map(job -> job(job.getKey(), job.getValue()))
                                .toList())
                .with("warnings", status.warnings());
    }

    private static Json pool(CoordinatorStatus pool) {
        var agents = new ArrayList<Json>();
        pool.agents()
                .forEach((host, agent) -> agents.add(new Json()
                        .with("host", host)
                        .with("pid", agent.pid())
                        .with("route", agent.route().text())));
        return new Json()
                .with("pid", pool.pid())
                .with("log", PoolLog.of(pool.pid()).toString())
                .with("agents", agents);
    }

    private static Json job(CoordinatorStatus.Job job, int coordinator) {
        Json json = new Json()
                .with("id", job.id())
                .with("coordinator", coordinator)
                .with("state", job.state())
                .with("seconds", seconds(job.ageNanos()))
                .with("size", job.size())
                .with("hosts", job.hosts())
                .with("command", job.command());
        CoordinatorStatus.Details details = job.details();
        return json.with(
                        "ranks",
                        details == null
                                ? null
                                : details.ranks().stream()
                                        .map(rank -> rank(rank, details))
                                        .toList())
                .with("notes", details == null ? null : details.notes())
                .with("keys", details == null ? null : details.keys());
    }

    private static Json rank(RankView rank, CoordinatorStatus.Details details) {
        RankActivity activity = details.activities().get(rank);
        RankStack stack = details.stacks() == null ? null : details.stacks().get(rank);
        ExitStatus exit = rank.exit();
        return new Json()
                .with("world", rank.world())
                .with("rank", rank.rank())
                .with("host", rank.host())
                .with("pid", rank.pid() == 0 ? null : rank.pid())
                .with("phase", name(exit == null ? rank.phase() : Phase.ENDED))
                .with("barrier", rank.barrier())
                .with("seconds", seconds(details.nowNanos() - rank.sinceNanos()))
                .with("state", activity == null ? null : name(activity.state()))
                .with("cpu", activity == null ? null : activity.cpuPercent())
                .with("status", exit == null ? null : exit.shellCode())
                .with("stack", stack == null || !stack.trouble().isEmpty() ? null : stack.frames())
                .with("stack_error", stack == null || stack.trouble().isEmpty() ? null : stack.trouble());
    }

    private static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static double seconds(long nanos) {
        return Math.round(nanos / 1e6) / 1e3;
    }
}
