package jrun.agent.job;

import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jrun.agent.binding.Binder;
import jrun.agent.binding.Share;
import jrun.agent.cleanup.JobTag;
import jrun.agent.spawn.CommandScan;
import jrun.agent.spawn.LaunchException;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.Programs;
import jrun.agent.spawn.ResolvedProgram;
import jrun.agent.spawn.Wrappers;
import jrun.linux.Affinity;
import jrun.linux.Child;
import jrun.linux.ExitStatus;
import jrun.linux.Libc;
import jrun.linux.Limit;
import jrun.linux.Proc;
import jrun.linux.SystemCallException;
import jrun.protocol.Binding;
import jrun.protocol.JobSpec;
import org.jspecify.annotations.Nullable;

/** Works out how each of the node's ranks is to start, refusing what cannot work, and then starts them. */
final class RankStarter {
    /** stdin, stdout, stderr, PMI and a pidfd. */
    private static final int DESCRIPTORS_PER_RANK = 5;

    private static final int SPARE_DESCRIPTORS = 32;
    private static final int ENOENT = 2;
    private static final int ENOEXEC = 8;
    private static final int EACCES = 13;

    private final JobSpec spec;
    private final SpawnAttributes attributes;
    private final NodeLogin login;
    private final List<JobSpec.Program> unresolved;
    private final Map<Integer, String> paths = new HashMap<>();
    private final Map<Integer, RankStdout> stdouts = new HashMap<>();
    private final @Nullable List<Share> shares;

    RankStarter(JobSpec spec, List<JobSpec.Program> unresolved, NodeLogin login, JobTag tag) {
        this.spec = spec;
        attributes = new SpawnAttributes(spec.settings().attributes(), login, tag);
        this.login = login;
        this.unresolved = unresolved;
        for (JobSpec.Rank rank : spec.ranks()) {
            if (!paths.containsKey(rank.program())) {
                ResolvedProgram program = Programs.resolve(
                        unresolved.get(rank.program()), login, spec.settings().loginWins());
                paths.put(rank.program(), program.path());
                stdouts.put(rank.program(), new RankStdout(spec.settings().stdout(), new CommandScan(program)));
            }
            if (rank.wrapper() != JobSpec.Wrapper.NONE) {
                // It refuses if the node lacks a tool.
                command(rank);
            }
        }
        requireDescriptors();
        shares = divideNode();
    }

    RankStdout stdout(JobSpec.Rank rank) {
        return Objects.requireNonNull(stdouts.get(rank.program()));
    }

    /** Made anew for each rank, because thousands of programs cannot each keep a copy of the environment. */
    private ResolvedProgram command(JobSpec.Rank rank) {
        JobSpec.Program program = unresolved.get(rank.program());
        Map<String, String> environment =
                Programs.environment(program, login, spec.settings().loginWins());
        environment.putAll(rank.variables());
        String path = Objects.requireNonNull(paths.get(rank.program()));
        return Wrappers.wrap(
                new ResolvedProgram(path, program.command(), program.directory(), environment), rank.wrapper());
    }

    /** The same with the variables that tell the rank its place. */
    ResolvedProgram numberedCommand(int localRank) {
        JobSpec.Rank rank = spec.ranks().get(localRank);
        ResolvedProgram program = command(rank);
        Map<String, String> environment = program.environment();
        if (shares != null) {
            environment.putAll(shares.get(localRank).variables());
        }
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

    Child start(int localRank, ResolvedProgram program, int[] descriptors) {
        BitSet cpus = shares == null ? null : shares.get(localRank).cpus();
        String path = program.path();
        List<String> argv = program.command();
        while (true) {
            try {
                return Child.start(
                        path,
                        argv,
                        program.environment(),
                        program.directory(),
                        descriptors,
                        () -> attributes.assume(cpus));
            } catch (SystemCallException failure) {
                if (failure.errno() == ENOEXEC && path.equals(program.path()) && isText(path)) {
                    // A script with no #! line is a shell script, as it is to a shell.
                    argv = new ArrayList<>(argv);
                    argv.set(0, path);
                    argv.addFirst("sh");
                    path = "/bin/sh";
                } else if (failure.errno() != Libc.EAGAIN || !raiseProcessLimit()) {
                    throw refusal(program, failure, localRank);
                }
            }
        }
    }

    private static boolean raiseProcessLimit() {
        return Limit.PROCESSES.setSoft(Limit.UNLIMITED) != Limit.PROCESSES.hard();
    }

    private static boolean isText(String path) {
        try (var in = new FileInputStream(path)) {
            byte[] head = in.readNBytes(80);
            Arrays.sort(head);
            return Arrays.binarySearch(head, (byte) 0) < 0;
        } catch (IOException unreadable) {
            return false;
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

    private @Nullable List<Share> divideNode() {
        Binding binding = spec.settings().binding();
        if (binding.unit() == Binding.Unit.NONE && binding.gpusPerRank() == 0) {
            return null;
        }
        Map<String, String> environment = command(spec.ranks().getFirst()).environment();
        try {
            return Binder.divide(binding, spec.ranks().size(), Affinity.get(), environment);
        } catch (IllegalArgumentException impossible) {
            throw new LaunchException(ExitStatus.CANNOT_LAUNCH, String.valueOf(impossible.getMessage()));
        }
    }
}
