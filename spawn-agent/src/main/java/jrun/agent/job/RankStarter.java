package jrun.agent.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jrun.agent.pmi.JobPmi;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.ResolvedProgram;
import jrun.agent.spawn.Worker;
import jrun.linux.ChildProcess;
import jrun.linux.EventLoop;
import jrun.linux.Fd;
import jrun.linux.Signals;
import jrun.linux.SystemCallException;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/** Starts the node's ranks in order. The loop makes a rank's descriptors while the worker starts the one before. */
final class RankStarter {
    /** Ranks that wait for the worker hold twice the descriptors. */
    private static final int MOST_WAITING = 4;

    /** What the starter needs from its job, and tells it. */
    interface Owner {
        void rankStarted(RunningRanks.Rank rank);

        /** The last call. There are fewer pids than ranks if the starter was stopped, or has failed. */
        void startEnded(List<Integer> pids, @Nullable RuntimeException failure);
    }

    private final JobSpec spec;
    private final EventLoop loop;
    private final Worker worker;
    private final RankPlan plan;
    private final JobPmi pmi;
    private final JobStreams streams;
    private final Owner owner;
    private final List<Integer> pids = new ArrayList<>();
    private int next;
    private volatile boolean stopped;

    /** What the ranks' descriptors are joined to. */
    record JobStreams(JobInput input, JobOutput output, JobProcesses processes) {}

    RankStarter(
            JobSpec spec, EventLoop loop, Worker worker, RankPlan plan, JobPmi pmi, JobStreams streams, Owner owner) {
        this.spec = spec;
        this.loop = loop;
        this.worker = worker;
        this.plan = plan;
        this.pmi = pmi;
        this.streams = streams;
        this.owner = owner;
    }

    void advance() {
        try {
            while (!stopped && next < spec.ranks().size() && next - pids.size() < MOST_WAITING) {
                submit(next++);
            }
        } catch (SystemCallException failure) {
            stop(failure);
        }
    }

    /** It does not wait for a start that is under way, which a file system may hold up for ever. */
    void stop(@Nullable RuntimeException failure) {
        if (!stopped) {
            stopped = true;
            owner.startEnded(pids, failure);
        }
    }

    private void submit(int localRank) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        ResolvedProgram program = plan.numberedCommand(localRank);
        var outputs = new ArrayList<JobOutput.Stream>();
        int[] descriptors = connect(rank, program.environment(), outputs);
        worker.run(
                () -> {
                    try {
                        return stopped
                                ? Optional.<ChildProcess>empty()
                                : Optional.of(plan.start(localRank, program, descriptors));
                    } finally {
                        close(descriptors, descriptors.length);
                    }
                },
                result -> {
                    try {
                        result.get().ifPresent(process -> started(new RunningRanks.Rank(rank, process, outputs)));
                    } catch (LaunchException failure) {
                        stop(failure);
                    }
                });
    }

    private void started(RunningRanks.Rank rank) {
        if (stopped) {
            rank.process.signal(Signals.KILL);
            rank.process.watch(loop, rank.process::poll);
            return;
        }
        pids.add(rank.process.pid());
        owner.rankStarted(rank);
        if (pids.size() == spec.ranks().size()) {
            stop(null);
        } else {
            advance();
        }
    }

    /** Gives the rank's ends of stdin, stdout, stderr and perhaps PMI. */
    private int[] connect(JobSpec.Rank rank, Map<String, String> environment, List<JobOutput.Stream> outputs) {
        int[] ends = new int[4];
        int count = 0;
        try {
            ends[count] = stdinOf(rank);
            for (count = 1; count < 3; count++) {
                boolean stderr = count == 2;
                Fd.Pair pipe = stderr ? Fd.pipe() : plan.stdout(rank).open(environment);
                ends[count] = pipe.write();
                outputs.add(streams.output.carry(rank.rank(), stderr, pipe.read()));
            }
            ends[count] = pmi.connect(rank.rank(), environment);
            return ends[count] < 0 ? Arrays.copyOf(ends, count) : ends;
        } catch (RuntimeException failure) {
            close(ends, count);
            throw failure;
        }
    }

    private int stdinOf(JobSpec.Rank rank) {
        if (!rank.readsStdin()) {
            return Fd.openNull();
        }
        Fd.Pair pipe = Fd.pipe();
        streams.input.feed(rank.rank(), pipe.write());
        streams.processes.addStdin(pipe.read());
        return pipe.read();
    }

    private static void close(int[] descriptors, int count) {
        for (int i = 0; i < count; i++) {
            Fd.close(descriptors[i]);
        }
    }
}
