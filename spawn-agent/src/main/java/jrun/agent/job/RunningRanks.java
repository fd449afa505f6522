package jrun.agent.job;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import jrun.linux.ChildProcess;
import jrun.linux.EventLoop;
import jrun.linux.ProcessStat;
import jrun.linux.Signals;
import jrun.protocol.JobSpec;

/** The node's ranks that have not exited, and the signals for them and for all that they have started. */
final class RunningRanks {
    /** A rank that has closed its sockets is on its way out, and gets this long to do so with its own status. */
    private static final long EXIT_MILLIS = 1000;

    /** One rank. It leads a session and a process group. */
    static final class Rank {
        final JobSpec.Rank spec;
        final ChildProcess process;
        final List<JobOutput.Stream> streams;
        boolean provoked;

        Rank(JobSpec.Rank spec, ChildProcess process, List<JobOutput.Stream> streams) {
            this.spec = spec;
            this.process = process;

            this.streams = streams;
        }

        /** gdb puts the program in a group of its own, and would itself die of a signal that is meant for that. */
        boolean isUnderGdb() {
            return spec.wrapper() == JobSpec.Wrapper.GDB_BACKTRACE || spec.wrapper() == JobSpec.Wrapper.GDB_INTERACTIVE;
        }
    }

    private final EventLoop loop;
    private final JobProcesses processes;
    private final boolean leaveChildren;
    private final Map<Integer, Rank> byPid = new LinkedHashMap<>();
    private final Set<Integer> groups = new HashSet<>();

    RunningRanks(EventLoop loop, JobProcesses processes, boolean leaveChildren) {
        this.loop = loop;
        this.processes = processes;
        this.leaveChildren = leaveChildren;
    }

    void add(Rank rank) {
        byPid.put(rank.process.pid(), rank);
        groups.add(rank.process.pid());
    }

    /** False if it has been removed before. */
    boolean remove(Rank rank) {
        return byPid.remove(rank.process.pid(), rank);
    }

    boolean isEmpty() {
        return byPid.isEmpty();
    }

    List<Rank> list() {
        return List.copyOf(byPid.values());
    }

    /** Of the ranks that have exited too. */
    Set<Integer> groups() {
        return groups;
    }

    /** Passes on a signal that does not end the job. */
    void forward(int signal) {
        boolean anyUnderGdb = false;
        for (Rank rank : byPid.values()) {
            // SIGINT that does not end the job is meant for the debugger.
            if (signal == Signals.INT ? rank.spec.wrapper() == JobSpec.Wrapper.GDB_INTERACTIVE : !rank.isUnderGdb()) {
                rank.process.signal(signal);
            }
            anyUnderGdb |= rank.isUnderGdb();
        }
        if (anyUnderGdb && signal != Signals.INT) {
            for (ProcessStat process : processes.living()) {
                Rank rank = byPid.get(process.session());
                if (rank != null && rank.isUnderGdb() && process.group() != process.session()) {
                    processes.tag.signal(process, signal);
                }
            }
        }
    }

    void kill() {
        for (Rank rank : byPid.values()) {
            rank.provoked = true;
            rank.process.signal(Signals.KILL);
        }
    }

    /** Signals every process of the job once, but for those that only carry output and will end by themselves. */
    void askToEnd(int signal, Predicate<Rank> isExiting) {
        List<ProcessStat> living = processes.living();
        var spared = new HashSet<Integer>();
        for (ProcessStat filter : processes.filters(living)) {
            boolean rankHasExited = groups.contains(filter.session()) && !byPid.containsKey(filter.session());
            if (rankHasExited || processes.passesTextOn(filter)) {
                spared.add(filter.pid());
            }
        }
        var inPieces = new HashSet<Integer>();
        for (ProcessStat process : living) {
            Rank rank = byPid.get(process.session());
            if (spared.contains(process.pid())) {
                inPieces.add(process.group());
            } else if (rank != null && isDebuggee(rank, process)) {
                inPieces.add(rank.process.pid());
            }
        }
        for (ProcessStat process : living) {
            Rank leader = byPid.get(process.group());
            boolean alone = leader == null
                    ? !leaveChildren || groups.contains(process.session())
                    : inPieces.contains(process.group()) && !leader.isUnderGdb();
            if (alone && !spared.contains(process.pid())) {
                processes.tag.askToEnd(process, signal);
            }
        }
        for (Rank rank : byPid.values()) {
            if (inPieces.contains(rank.process.pid())) {
                rank.provoked = true;
            } else if (isExiting.test(rank)) {
                loop.after(EXIT_MILLIS, () -> askGroupToEnd(rank, signal));
            } else {
                askGroupToEnd(rank, signal);
            }
        }
    }

    /** An interactive gdb would stop at the signal and wait for a command, so it is ended with its program. */
    private static boolean isDebuggee(Rank rank, ProcessStat process) {
        return rank.spec.wrapper() == JobSpec.Wrapper.GDB_BACKTRACE && process.group() != rank.process.pid();
    }

    /** A group is signalled as one where it can be, which no fork can slip past. */
    private static void askGroupToEnd(Rank rank, int signal) {
        rank.provoked = true;
        rank.process.signal(signal);
        rank.process.signal(Signals.CONT);
    }
}
