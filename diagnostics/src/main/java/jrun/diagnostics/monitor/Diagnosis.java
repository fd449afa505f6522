package jrun.diagnostics.monitor;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import jrun.coordinator.job.RunningJob;
import jrun.coordinator.streams.Console;
import jrun.coordinator.streams.StderrTails;
import jrun.diagnostics.doctor.NodeChecks;
import jrun.diagnostics.format.Colours;
import jrun.diagnostics.format.Format;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.RankView;
import jrun.model.lifecycle.Snapshot;
import jrun.model.lifecycle.TimeLimit;
import jrun.model.request.JobRequest;
import jrun.protocol.Phase;
import jrun.protocol.RankActivity;
import jrun.protocol.RankStack;
import org.jspecify.annotations.Nullable;

/** Writes the report for each occasion: a hang, Ctrl-C, a time limit and a failed rank. */
final class Diagnosis {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    /** For when the user is waiting for jrun to exit. */
    private static final Duration HASTE = Duration.ofSeconds(1);

    private static final Duration STACK_BUDGET = Duration.ofSeconds(20);
    private static final long STUCK_NANOS = 1_000_000_000;

    /** What libraries print when they fail in MPI_Init, often after the last PMI barrier. */
    private static final String INIT_WORDS = "(?i)MPI\\w*_Init|\\bhca\\b|\\bibv_|infiniband|\\brdma|openib|\\bverbs\\b";

    private final RunningJob job;
    private final JobRequest request;
    private final Map<String, String> callerEnvironment;
    private volatile boolean atLimit;

    Diagnosis(RunningJob job, JobRequest request, Map<String, String> callerEnvironment) {
        this.job = job;
        this.request = request;
        this.callerEnvironment = callerEnvironment;
    }

    JobInspector inspector(Snapshot snapshot) {
        return new JobInspector(job, snapshot, PATIENCE);
    }

    /** Ctrl-Z stops every rank, and a resident coordinator runs on. */
    boolean isSuspended(JobInspector inspector) {
        Collection<RankActivity> ranks = inspector.activities().values();
        return !ranks.isEmpty() && ranks.stream().allMatch(rank -> rank.state() == RankActivity.State.STOPPED);
    }

    /** Only the first report checks the hosts and says what to do next. */
    String ofHang(JobInspector inspector, HangReport report, boolean first) {
        Snapshot snapshot = inspector.snapshot();
        Stall stall = Stall.in(snapshot);
        String headline = stall == null
                ? "the job's ranks cannot reach each other"
                : "start-up has made no progress for " + quiet(snapshot);
        boolean hasRanks = stall == null || stall.isInMpi();
        return headline + "\n" + report.text()
                + (first && hasRanks
                        ? nodeChecks(inspector, false)
                                + "The job goes on. To see where each rank is: jrun status --stacks " + snapshot.id()
                        : "");
    }

    /** Empty unless start-up was stuck. */
    String ofInterruption() {
        Snapshot snapshot = job.snapshot();
        if (snapshot.ending() || snapshot.nowNanos() - snapshot.progressNanos() < STUCK_NANOS) {
            return "";
        }
        var inspector = new JobInspector(job, snapshot, HASTE);
        HangReport report = HangReport.of(inspector);
        return report.isEmpty()
                ? ""
                : "interrupted after " + quiet(snapshot) + " with no progress in start-up\n" + report.text()
                        + checksIfInMpi(inspector);
    }

    /** Whether the report of a time limit is being written, which makes a hang report needless. */
    boolean isAtLimit() {
        return atLimit;
    }

    Event.Inspected atLimit(TimeLimit limit) {
        atLimit = true;
        Snapshot snapshot = job.snapshot();
        JobInspector inspector = inspector(snapshot);
        Event.Inspected result = limit == TimeLimit.INIT
                ? ofInitTimeout(inspector, snapshot)
                : new Event.Inspected(limit, full(inspector, inspector.stacks(STACK_BUDGET)), false);
        atLimit = result.report() != null;
        return result;
    }

    /** PMI does not say when MPI_Init returns, so past the exchange the stacks decide. */
    private Event.Inspected ofInitTimeout(JobInspector inspector, Snapshot snapshot) {
        List<RankView> first = snapshot.worlds().getFirst().ranks();
        boolean contacted = first.stream().anyMatch(Stall::hasContacted);
        Stall stall = Stall.in(snapshot);
        boolean stalled = stall != null && stall.world() == first.getFirst().world();
        if (!stalled && first.stream().anyMatch(rank -> rank.phase() == Phase.FINALIZED)) {
            return new Event.Inspected(TimeLimit.INIT, null, false);
        } else if (!stalled
                && !contacted
                && inspector.activities().values().stream().noneMatch(RankActivity::mpiLoaded)) {
            return new Event.Inspected(TimeLimit.INIT, null, true);
        }
        String option = "--init-timeout "
                + Format.seconds(Objects.requireNonNull(request.ending().initTimeout()));
        Map<RankView, RankStack> stacks = inspector.stacks(STACK_BUDGET);
        if (stalled
                || !contacted
                || !inMpiInit(stacks).stream().allMatch(rank -> rank.world() > 0)
                || !inspector.stuckConnections().isEmpty()) {
            return new Event.Inspected(TimeLimit.INIT, full(inspector, stacks), false);
        } else if (stacks.values().stream().allMatch(stack -> !stack.trouble().isEmpty()) && !job.awaitEnd(0)) {
            job.write(Console.formatted(option + " cannot tell whether MPI_Init has returned, so the job goes on\n"
                    + StackTree.troubles(stacks) + String.join("\n", inspector.silence())));
        }
        return new Event.Inspected(TimeLimit.INIT, null, false);
    }

    /**
     * A rank that has exited without finalizing PMI may be a correct one that left through _exit. But then it has been
     * through MPI_Finalize with all the others, so none of them can still be inside MPI.
     */
    @Nullable
    Failure ofUnfinalizedRank(Snapshot snapshot) {
        for (Snapshot.Ranks world : snapshot.worlds()) {
            RankView leaver = world.ranks().stream()
                    .filter(rank -> rank.exit() != null && Stall.hasContacted(rank) && rank.phase() != Phase.FINALIZED)
                    .findFirst()
                    .orElse(null);
            if (leaver != null && !request.ending().keepGoing()) {
                List<RankView> waiting = inspector(snapshot).stacks(STACK_BUDGET).entrySet().stream()
                        .filter(stack ->
                                stack.getKey().world() == leaver.world() && StackTree.isInMpi(stack.getValue()))
                        .map(Map.Entry::getKey)
                        .toList();
                if (!waiting.isEmpty()) {
                    return new Failure.PmiFailed(
                            leaver,
                            "exited with 0 without calling MPI_Finalize, and " + Format.who(waiting)
                                    + " would wait for it inside MPI for ever");
                }
            }
        }
        return null;
    }

    /** What the hosts have to do with it, or an empty string. */
    String ofFailure(Failure.OfRank failure, StderrTails stderrTails) {
        RankView rank = failure.rank();
        String words = stderrTails.of(rank.world(), rank.rank()).text()
                + (failure instanceof Failure.Aborted abort ? abort.message() : "");
        boolean inInit =
                rank.startUp() || Pattern.compile(INIT_WORDS).matcher(words).find();
        boolean perhaps = rank.phase() == Phase.CONTACTED || rank.phase() == Phase.PAST_BARRIER;
        if (failure instanceof Failure.MissedBarrier || !(inInit || perhaps)) {
            return "";
        }
        var inspector = new JobInspector(job, job.snapshot(), PATIENCE);
        // Across hosts, a rank that has not reached the first barrier is still in MPI_Init.
        inInit |= rank.phase() == Phase.CONTACTED && inspector.hasSeveralHosts();
        return nodeChecks(inspector, !inInit);
    }

    private String full(JobInspector inspector, Map<RankView, RankStack> stacks) {
        List<RankView> inInit = inMpiInit(stacks);
        boolean stalled = Stall.in(inspector.snapshot()) != null;
        return HangReport.ofEveryRank(inspector).text()
                + (stalled || inInit.isEmpty()
                        ? ""
                        : Format.who(inInit) + (inInit.size() == 1 ? " is" : " are") + " still in MPI_Init\n")
                + (stacks.isEmpty()
                        ? ""
                        : "Stacks:\n" + StackTree.render(stacks, Colours.NONE).indent(2))
                + (stalled ? checksIfInMpi(inspector) : inInit.isEmpty() ? "" : nodeChecks(inspector, false));
    }

    private static List<RankView> inMpiInit(Map<RankView, RankStack> stacks) {
        return stacks.entrySet().stream()
                .filter(stack -> StackTree.isInMpiInit(stack.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private String checksIfInMpi(JobInspector inspector) {
        Stall stall = Stall.in(inspector.snapshot());
        return stall == null || stall.isInMpi() ? nodeChecks(inspector, false) : "";
    }

    private String nodeChecks(JobInspector inspector, boolean failuresOnly) {
        var environment = new HashMap<>(callerEnvironment);
        environment.putAll(request.programs().getFirst().variables());
        environment.putAll(request.ranks().getFirst().slot().variables());
        return NodeChecks.ofStartUp(inspector.nodes(), environment, failuresOnly);
    }

    private static String quiet(Snapshot snapshot) {
        return Format.time(snapshot.nowNanos() - snapshot.progressNanos());
    }
}
