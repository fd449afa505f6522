package jrun.agent.job;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import jrun.agent.cleanup.Sweeper;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;
import org.jspecify.annotations.Nullable;

/**
 * Sees off the processes that outlive a node's ranks. A filter of their output is waited for as long as it has work.
 * Any other process gets a moment if it still holds the output open, and then SIGTERM, the grace and SIGKILL.
 */
final class Stragglers {
    private static final long SECOND = 1_000_000_000;
    private static final long HOLDER_NANOS = 3 * SECOND;
    private static final long LEFT_HOLDER_NANOS = SECOND / 5;
    private static final long IDLE_FILTER_NANOS = 10 * SECOND;
    private static final int WORKING_TICKS = 100;

    /** A process that writes more than this after its rank has ended is not just finishing. */
    private static final long MOST_LATE_BYTES = 16 << 20;

    private final EventLoop loop;
    private final JobProcesses processes;
    private final JobOutput output;
    private final boolean leaveChildren;
    private final Consumer<String> notify;
    private final Runnable onGone;
    private final Batch background = new Batch();
    private final Batch filters = new Batch();
    private EventLoop.@Nullable Timer timer;
    private @Nullable Set<Integer> signalledGroups;
    private int endingSignal = Signals.TERM;
    private boolean killing;
    private boolean waitAnnounced;
    private long began;
    private long killedAt;
    private long bytesAtStart;
    private long bytesAtFilterWork;
    private long ticksAtFilterWork;

    /** Processes that are asked to end together. What they start from then on is part of their tidying up. */
    private final class Batch {
        long neededAt;
        long askedAt;
        boolean asked;

        void end(List<ProcessStat> members, long now) {
            if (!asked && !members.isEmpty()) {
                asked = true;
                askedAt = now;
                members.forEach(process -> processes.tag.askToEnd(process, Signals.TERM));
            } else if (asked && (now - askedAt) / 1_000_000 >= processes.tag.graceMillis()) {
                members.forEach(process -> processes.tag.signal(process, Signals.KILL));
            }
        }

        boolean isStuck(long now) {
            return asked && (now - askedAt) / 1_000_000 > processes.tag.graceMillis() + Sweeper.KILL_MILLIS;
        }
    }

    Stragglers(
            EventLoop loop,
            JobProcesses processes,
            JobOutput output,
            boolean leaveChildren,
            Consumer<String> notify,
            Runnable onGone) {
        this.loop = loop;
        this.processes = processes;
        this.output = output;
        this.leaveChildren = leaveChildren;
        this.notify = notify;
        this.onGone = onGone;
    }

    /** The last rank has ended. */
    void begin() {
        began = System.nanoTime();
        background.neededAt = began;
        filters.neededAt = began;
        bytesAtStart = output.total();
        bytesAtFilterWork = bytesAtStart;
        look();
    }

    /** The job's processes have been signalled, the ranks' groups among them, and the coordinator times the grace. */
    void jobIsEnding(int signal, Set<Integer> rankGroups) {
        signalledGroups = rankGroups;
        endingSignal = signal;
        if (signal == Signals.KILL && !killing) {
            killing = true;
            killedAt = System.nanoTime();
        }
        lookAgain();
    }

    /** Something has changed. It does nothing before {@link #begin} or after the end. */
    void lookAgain() {
        if (timer != null) {
            timer.cancel();
            timer = loop.after(0, this::look);
        }
    }

    private void look() {
        timer = null;
        long now = System.nanoTime();
        List<ProcessStat> living = processes.living();
        Set<Integer> groups = signalledGroups;
        if (groups == null ? isSettled(living, now) : hasEnded(living, groups, now)) {
            onGone.run();
        } else {
            timer = loop.after(Math.clamp((now - began) / 10_000_000, 5, 250), this::look);
        }
    }

    private boolean hasEnded(List<ProcessStat> all, Set<Integer> rankGroups, long now) {
        List<ProcessStat> living = all.stream()
                .filter(process -> !leaveChildren || rankGroups.contains(process.group()))
                .toList();
        if (killing) {
            living.forEach(process -> processes.tag.signal(process, Signals.KILL));
            return living.isEmpty() || (now - killedAt) / 1_000_000 > Sweeper.KILL_MILLIS;
        }
        if (endingSignal != Signals.TERM) {
            // What a script starts with & ignores SIGINT, and what it starts with nohup SIGHUP.
            int missed = endingSignal;
            endingSignal = Signals.TERM;
            List<ProcessStat> filtering = processes.filters(living);
            living.stream()
                    .filter(process -> process.ignores(missed) && !filtering.contains(process))
                    .forEach(process -> processes.tag.askToEnd(process, Signals.TERM));
        }
        return living.isEmpty() && !output.isWaitingForReader();
    }

    private boolean isSettled(List<ProcessStat> living, long now) {
        if (living.isEmpty() && output.hasEnded()) {
            return true;
        }
        List<ProcessStat> filtering = processes.filters(living);
        var others = new ArrayList<>(living);
        others.removeAll(new HashSet<>(filtering));
        if (output.isWaitingForReader() && (living.isEmpty() || output.total() - bytesAtStart < MOST_LATE_BYTES)) {
            background.neededAt = now;
        }
        boolean mayWrite = !output.hasEnded() || !filtering.isEmpty();
        boolean awaitsOthers =
                mayWrite && now - background.neededAt < (leaveChildren ? LEFT_HOLDER_NANOS : HOLDER_NANOS);
        boolean awaitsFilters = !filtering.isEmpty() && !filters.asked && areAtWork(filtering, now);
        if (leaveChildren) {
            return !awaitsOthers && !awaitsFilters;
        }
        if (!awaitsOthers) {
            end(background, others, mayWrite, now);
        }
        if (!awaitsFilters) {
            end(filters, filtering, true, now);
        }
        return !awaitsOthers
                && (others.isEmpty() || background.isStuck(now))
                && (filtering.isEmpty() || filters.isStuck(now));
    }

    private void end(Batch batch, List<ProcessStat> members, boolean mayWrite, long now) {
        if (mayWrite && !batch.asked && !members.isEmpty()) {
            notify.accept("the ranks left processes behind that still held their output open, so jrun ended them: "
                    + JobProcesses.names(members)
                    + "\nEnd the script with `wait` to let them finish, or use --leave-children.");
        }
        batch.end(members, now);
    }

    private boolean areAtWork(List<ProcessStat> filtering, long now) {
        long ticks = filtering.stream().mapToLong(ProcessStat::ticks).sum();
        if (output.isWaitingForReader()
                || output.total() - bytesAtFilterWork > Fd.CHUNK
                || Math.abs(ticks - ticksAtFilterWork) >= WORKING_TICKS
                || filtering.stream().anyMatch(processes::hasUnreadInput)) {
            filters.neededAt = now;
            bytesAtFilterWork = output.total();
            ticksAtFilterWork = ticks;
        }
        boolean atWork = now - filters.neededAt < IDLE_FILTER_NANOS;
        if (atWork && !waitAnnounced && now - began > IDLE_FILTER_NANOS && !output.isWaitingForReader()) {
            waitAnnounced = true;
            notify.accept("the ranks have ended, and jrun waits for what still works on their output: "
                    + JobProcesses.names(filtering));
        }
        return atWork;
    }
}
