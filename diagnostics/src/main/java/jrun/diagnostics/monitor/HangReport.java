package jrun.diagnostics.monitor;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.diagnostics.format.Format;
import jrun.model.lifecycle.RankView;
import jrun.protocol.RankActivity;
import org.jspecify.annotations.Nullable;

/** Who is waited for, and what those ranks are doing. */
public final class HangReport {
    private static final int MOST_GROUPS = 12;

    private final List<String> lines = new ArrayList<>();
    private final List<String> gist = new ArrayList<>();
    private final JobInspector inspector;

    private HangReport(JobInspector inspector) {
        this.inspector = inspector;
    }

    /** Empty unless start-up is stalled or a rank is stuck connecting. It traces no process. */
    public static HangReport of(JobInspector inspector) {
        var report = new HangReport(inspector);
        Stall stall = Stall.in(inspector.snapshot());
        if (stall != null) {
            report.describe(stall);
        }
        report.describeConnections();
        if (!report.isEmpty()) {
            report.describeSilence();
        }
        return report;
    }

    /** For a job that is being ended: where no stall shows, it describes every rank. */
    static HangReport ofEveryRank(JobInspector inspector) {
        if (Stall.in(inspector.snapshot()) != null) {
            return of(inspector);
        }
        var report = new HangReport(inspector);
        report.describeRanks(
                inspector.ranks().stream().filter(rank -> rank.exit() == null).toList());
        report.describeConnections();
        report.describeSilence();
        return report;
    }

    public boolean isEmpty() {
        return lines.isEmpty();
    }

    public List<String> lines() {
        return lines;
    }

    String text() {
        return String.join("\n", lines) + "\n";
    }

    /** The report without what changes by itself, such as times. */
    List<String> gist() {
        return gist;
    }

    private void describe(Stall stall) {
        add(stall.summary(), "");
        switch (stall.step()) {
            case LOGIN ->
                add(
                        "waiting for the login to " + Format.hosts(stall.late()),
                        ": look for a host that is down, a slow name service or slow shell start-up files");
            case START -> {
                // An agent that is stuck looking for the program answers nothing else either.
                inspector.activities();
                add("hosts are looking for the program and its directory, which a stuck file system holds up", "");
            }
            case CONTACT, BARRIER -> {
                inspector.activities();
                describeRanks(stall.late());
            }
        }
    }

    private void describeRanks(List<RankView> ranks) {
        Map<RankView, RankActivity> activities = inspector.activities();
        addGroups(
                Format.groups(ranks, rank -> rank.phaseInWords() + state(activities.get(rank)))
                        .values(),
                group -> {
                    RankView first = group.getFirst();
                    long since =
                            group.stream().mapToLong(RankView::sinceNanos).max().orElseThrow();
                    String who = Format.who(group) + (group.size() == 1 ? " has " : " have ");
                    String time = Format.time(inspector.snapshot().nowNanos() - since);
                    RankActivity activity = activities.get(first);
                    gist.add(who + first.phaseInWords() + state(activity));
                    lines.add(who
                            + standing(first, time)
                            + state(activity)
                            + (activity == null || group.size() > 1 ? "" : detail(first, activity)));
                });
    }

    private static String standing(RankView rank, String time) {
        return switch (rank.phase()) {
            case PLACED, CHECKED_IN, STARTED -> "not contacted PMI for " + time;
            case CONTACTED -> "gone no further since contacting PMI " + time + " ago";
            case IN_BARRIER, PAST_BARRIER, FINALIZED, ENDED -> "been " + rank.phaseInWords() + " for " + time;
        };
    }

    private static String state(@Nullable RankActivity activity) {
        return activity == null ? "" : ": " + activity.state().words();
    }

    private static String detail(RankView rank, RankActivity activity) {
        String more =
                switch (activity.state()) {
                    case RUNNING -> " at " + activity.cpuPercent() + "% CPU";
                    case BLOCKED -> activity.kernelFunction().isEmpty() ? "" : " in " + activity.kernelFunction();
                    case STOPPED -> " by a signal or a debugger";
                    case SLEEPING -> "";
                };
        return more
                + (activity.pid() == rank.pid()
                        ? ""
                        : " (its child " + Format.printable(activity.name()) + ", pid " + activity.pid() + ")");
    }

    private void describeConnections() {
        List<JobInspector.Stuck> stuck = inspector.stuckConnections();
        addGroups(Format.groups(stuck, JobInspector.Stuck::host).values(), group -> {
            List<RankView> ranks =
                    group.stream().map(JobInspector.Stuck::rank).distinct().toList();
            JobInspector.Stuck first = group.getFirst();
            add(
                    Format.who(ranks) + (ranks.size() == 1 ? " is" : " are") + " stuck connecting to " + first.host(),
                    ": no answer from " + first.endpoint().address() + " port "
                            + first.endpoint().port());
        });
        if (!stuck.isEmpty()) {
            lines.add("That is how a firewall between nodes looks. MPI needs every TCP port open between them;"
                    + " jrun doctor tests that.");
        }
    }

    private void describeSilence() {
        inspector.silence().forEach(line -> add(line, ""));
    }

    private <T> void addGroups(Collection<List<T>> groups, Consumer<List<T>> describe) {
        groups.stream().limit(MOST_GROUPS).forEach(describe);
        if (groups.size() > MOST_GROUPS) {
            add("and " + (groups.size() - MOST_GROUPS) + " more like these", "");
        }
    }

    private void add(String lasting, String passing) {
        gist.add(lasting);
        lines.add(lasting + passing);
    }
}
