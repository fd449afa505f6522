package jrun.agent.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.agent.cleanup.JobTag;
import jrun.agent.spawn.CommandScan;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.RankAttributes;
import jrun.agent.spawn.ResolvedProgram;
import jrun.agent.spawn.Wrappers;
import jrun.linux.ChildProcess;
import jrun.linux.ExitStatus;
import jrun.linux.Libc;
import jrun.linux.Limit;
import jrun.linux.Proc;
import jrun.linux.SystemCallException;
import jrun.protocol.JobSpec;

/** How each of the node's ranks is to start. Making one looks at the user's files, and refuses what cannot work. */
final class RankPlan {
    /** stdin, stdout, stderr, PMI and a pidfd. */
    private static final int DESCRIPTORS_PER_RANK = 5;

    private static final int SPARE_DESCRIPTORS = 32;
    private static final int ENOENT = 2;
    private static final int ENOEXEC = 8;
    private static final int EACCES = 13;

    private final JobSpec spec;
    private final NodeServices services;
    private final RankAttributes attributes;
    private final List<JobSpec.Program> unresolved;
    private final Map<Integer, String> paths = new HashMap<>();
    private final Map<Integer, RankStdout> stdouts = new HashMap<>();

    RankPlan(JobSpec spec, List<JobSpec.Program> unresolved, NodeServices services, JobTag tag) {
        this.spec = spec;
        this.services = services;
        this.unresolved = unresolved;
        attributes = new RankAttributes(spec.settings().attributes(), services.login(), tag.fileLocks());
        for (JobSpec.Rank rank : spec.ranks()) {
            if (!paths.containsKey(rank.program())) {
                ResolvedProgram program = services.spawner()
                        .resolve(
                                unresolved.get(rank.program()),
                                services.login(),
                                spec.settings().loginWins());
                paths.put(rank.program(), program.path());
                stdouts.put(rank.program(), new RankStdout(spec.settings().stdout(), new CommandScan(program)));
            }
            if (rank.wrapper() != JobSpec.Wrapper.NONE) {
                // It refuses if the node lacks a tool.
                Wrappers.wrap(command(rank), rank.wrapper());
            }
        }
        requireDescriptors();
    }

    RankStdout stdout(JobSpec.Rank rank) {
        return Objects.requireNonNull(stdouts.get(rank.program()));
    }

    /** Made anew for each rank, because thousands of programs cannot each keep a copy of the environment. */
    private ResolvedProgram command(JobSpec.Rank rank) {
        JobSpec.Program program = unresolved.get(rank.program());
        Map<String, String> environment =
                program.over(services.login().environment(), spec.settings().loginWins());
        environment.putAll(rank.variables());
        String path = Objects.requireNonNull(paths.get(rank.program()));
        return new ResolvedProgram(path, program.command(), program.directory(), environment);
    }

    /** The same with the variables that tell the rank its place. */
    ResolvedProgram numberedCommand(int localRank) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        ResolvedProgram program = command(rank);
        Map<String, String> environment = program.environment();
        for (String prefix : List.of("JRUN_", "MV2_COMM_WORLD_")) {
            environment.put(prefix + "RANK", Integer.toString(rank.rank()));
            environment.put(prefix + "SIZE", Integer.toString(spec.layout().size()));
            environment.put(prefix + "LOCAL_RANK", Integer.toString(localRank));
            environment.put(prefix + "LOCAL_SIZE", Integer.toString(spec.ranks().size()));
        }
        environment.put("MPI_LOCALRANKID", Integer.toString(localRank));
        environment.put("MPI_LOCALNRANKS", Integer.toString(spec.ranks().size()));
        environment.put("JRUN_JOB_ID", spec.id());
        return program;
    }

    /** For the job's worker. */
    ChildProcess start(int localRank, ResolvedProgram command, int[] descriptors) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        ResolvedProgram program = Wrappers.wrap(command, rank.wrapper());
        try {
            return services.spawner().start(program, attributes.on(rank.cpus()), descriptors);
        } catch (SystemCallException failure) {
            throw refusal(program, failure, localRank);
        }
    }

    private LaunchException refusal(ResolvedProgram program, SystemCallException failure, int started) {
        String cannot = "cannot run " + program.command().getFirst() + ": ";
        return switch (failure.errno()) {
            case ENOENT ->
                new LaunchException(
                        ExitStatus.NOT_FOUND,
                        cannot + "its interpreter was not found\nCheck its #! line, also for a CRLF line end.");
            case ENOEXEC ->
                new LaunchException(ExitStatus.NOT_EXECUTABLE, cannot + "it is not a program for this kind of machine");
            case EACCES -> new LaunchException(ExitStatus.NOT_EXECUTABLE, cannot + failure.reason());
            case Libc.EAGAIN -> {
                long limit = Limit.PROCESSES.hard();
                int missing = spec.ranks().size() - started;
                yield new LaunchException(
                        ExitStatus.CANNOT_LAUNCH,
                        "too few processes are allowed for " + spec.ranks().size() + " ranks: " + missing
                                + " more are needed\n"
                                + (limit == Limit.UNLIMITED
                                        ? "Raise the cgroup's pids.max."
                                        : "Raise the hard limit (ulimit -Hu) from " + limit + " to at least "
                                                + (limit + missing) + ", and the cgroup's pids.max if it has one."));
            }
            default -> new LaunchException(ExitStatus.CANNOT_LAUNCH, cannot + failure.reason());
        };
    }

    private void requireDescriptors() {
        int open = Proc.list("/proc/self/fd").size();
        long needed = open
                + SPARE_DESCRIPTORS
                + (long) DESCRIPTORS_PER_RANK * spec.ranks().size();
        long limit = Limit.OPEN_FILES.hard();
        if (needed > limit) {
            throw new LaunchException(
                    ExitStatus.CANNOT_LAUNCH,
                    "the ranks need " + needed + " file descriptors, and the hard limit is " + limit
                            + "\nRaise it (ulimit -Hn), or run fewer ranks on each host.");
        }
    }
}
