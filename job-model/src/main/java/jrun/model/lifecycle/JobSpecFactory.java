package jrun.model.lifecycle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import jrun.model.placement.Binder;
import jrun.model.placement.Share;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.protocol.CallerAttributes;
import jrun.protocol.JobSpec;
import jrun.protocol.JobSpec.Wrapper;
import jrun.protocol.Layout;
import jrun.protocol.Topology;
import org.jspecify.annotations.Nullable;

/** Writes what each node is told about a job. */
public final class JobSpecFactory {
    /** Variables that describe one host or one login. Each node keeps its own. */
    private static final Set<String> HOST_BOUND = Set.of(
            "HOSTNAME",
            "HOST",
            "HOME",
            "USER",
            "LOGNAME",
            "SHELL",
            "MAIL",
            "TMPDIR",
            "XAUTHORITY",
            "WAYLAND_DISPLAY",
            "KRB5CCNAME",
            "XDG_RUNTIME_DIR",
            "XDG_SESSION_ID",
            "DBUS_SESSION_BUS_ADDRESS",
            "TMUX",
            "TMUX_PANE",
            "STY",
            "SHLVL",
            "OLDPWD",
            "_",
            "SSH_AUTH_SOCK",
            "SSH_AGENT_PID",
            "SSH_TTY");

    /**
     * The same, which not even -genvall sends: they lead nowhere from another host, or the scheduler sets them there.
     */
    private static final Set<String> NODES_OWN = Set.of(
            "DISPLAY",
            "SSH_CLIENT",
            "SSH_CONNECTION",
            "SLURMD_NODENAME",
            "SLURM_NODEID",
            "SLURM_PROCID",
            "SLURM_LOCALID",
            "SLURM_GTIDS",
            "SLURM_TASK_PID",
            "SLURM_CPUS_ON_NODE",
            "SLURM_GPUS_ON_NODE",
            "SLURM_TOPOLOGY_ADDR",
            "PBS_NODENUM");

    /** Slurm sets these for the one node that the caller is on, when it has given the job GPUs. */
    private static final Set<String> SLURM_GPUS = Set.of(
            "SLURM_JOB_GPUS",
            "SLURM_STEP_GPUS",
            "CUDA_VISIBLE_DEVICES",
            "ROCR_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK");

    private final JobRequest request;
    private final Map<String, String> environment;
    private final CallerAttributes attributes;
    private final boolean tracePmi;
    private final List<JobSpec.File> preload;

    public JobSpecFactory(
            JobRequest request,
            Map<String, String> environment,
            CallerAttributes attributes,
            boolean tracePmi,
            List<JobSpec.File> preload) {
        this.request = request;
        this.environment = environment;
        this.attributes = attributes;
        this.tracePmi = tracePmi;
        this.preload = preload;
    }

    /** The caller's variables that go to every other host. */
    public static Map<String, String> portable(Map<String, String> environment) {
        var portable = new LinkedHashMap<>(environment);
        portable.keySet().removeIf(name -> isHostBound(name, environment) || isOfOuterStep(name));
        return portable;
    }

    private static boolean isHostBound(String name, Map<String, String> environment) {
        return HOST_BOUND.contains(name) || isNodesOwn(name, environment);
    }

    private static boolean isNodesOwn(String name, Map<String, String> environment) {
        return NODES_OWN.contains(name)
                || (SLURM_GPUS.contains(name)
                        && (environment.containsKey("SLURM_JOB_GPUS") || environment.containsKey("SLURM_STEP_GPUS")));
    }

    /** jrun may be typed inside srun. Ranks that saw that step would take it for their launcher. */
    private static boolean isOfOuterStep(String name) {
        return name.equals("SLURM_STEP_ID") || name.equals("SLURM_STEPID") || name.startsWith("SLURM_SRUN_COMM_");
    }

    JobRequest request() {
        return request;
    }

    Map<String, String> environment() {
        return environment;
    }

    boolean tracing() {
        return tracePmi;
    }

    boolean preloads(World world) {
        return world.index == 0 && !preload.isEmpty();
    }

    /** In the order of the world's parts. A node on which the binding cannot be met goes to {@code unfit} instead. */
    List<JobSpec> of(World world, Layout layout, Map<Integer, Topology> topologies, BiConsumer<String, String> unfit) {
        List<JobSpec.Program> remote = programs(world, false);
        boolean anyLocal = world.parts.stream().anyMatch(part -> part.agent.local());
        List<JobSpec.Program> local = anyLocal ? programs(world, true) : remote;
        var settings = new JobSpec.Settings(
                attributes,
                request.nodeEnvironmentWins(),
                request.pmi(),
                request.streams().stdout(),
                request.streams().stdin() == JobRequest.Streams.ALL && world.ranks.length > 1,
                request.ending().grace(),
                request.ending().leaveChildren(),
                tracePmi,
                preloads(world) ? preload : List.of());
        var specs = new ArrayList<JobSpec>();
        for (NodeAssignment part : world.parts) {
            List<JobSpec.Program> programs = part.agent.local() ? local : remote;
            List<JobSpec.Rank> ranks;
            try {
                ranks = ranks(world, part, programs, topologies.get(part.agent.number()));
            } catch (UsageException impossible) {
                unfit.accept(part.host, String.valueOf(impossible.getMessage()));
                continue;
            }
            specs.add(new JobSpec(
                    world.number,
                    world.name,
                    layout,
                    part.node,
                    ranks,
                    programs,
                    request.universeSize(),
                    world.spawn == null ? null : world.spawn.parent(),
                    settings));
        }
        return specs;
    }

    /** {@code topology} is null unless the job asks for binding. */
    private List<JobSpec.Rank> ranks(
            World world, NodeAssignment part, List<JobSpec.Program> programs, @Nullable Topology topology) {
        List<Share> shares = null;
        if (topology != null) {
            JobRequest.Rank first = world.placement.get(part.ranks.getFirst());
            Map<String, String> visible =
                    programs.get(first.program()).over(topology.gpuVariables(), request.nodeEnvironmentWins());
            visible.putAll(first.slot().variables());
            shares = Binder.divide(request.binding(), part.ranks.size(), topology, visible);
        }
        var ranks = new ArrayList<JobSpec.Rank>();
        for (int rank : part.ranks) {
            JobRequest.Rank placed = world.placement.get(rank);
            Map<String, String> variables = placed.slot().variables();
            Share share = shares == null ? null : shares.get(ranks.size());
            if (share != null) {
                variables = new LinkedHashMap<>(variables);
                variables.putAll(share.variables());
            }
            ranks.add(new JobSpec.Rank(
                    rank,
                    placed.program(),
                    readsStdin(world, rank),
                    wrapper(world, rank),
                    variables,
                    share == null ? null : share.cpus()));
        }
        return ranks;
    }

    boolean readsStdin(World world, int rank) {
        int interactive = request.debugging().interactiveRank();
        int reader = interactive >= 0 ? interactive : request.streams().stdin();
        return world.index == 0 && (reader == rank || reader == JobRequest.Streams.ALL);
    }

    private Wrapper wrapper(World world, int rank) {
        JobRequest.Debugging debugging = request.debugging();
        if (world.index == 0 && rank == debugging.interactiveRank()) {
            return Wrapper.GDB_INTERACTIVE;
        } else if (debugging.xterm()) {
            return debugging.gdb() ? Wrapper.XTERM_GDB : Wrapper.XTERM;
        }
        return debugging.gdb() ? Wrapper.GDB_BACKTRACE : Wrapper.NONE;
    }

    /** Programs that inherit the same variables share one map, which is then held and sent once. */
    private List<JobSpec.Program> programs(World world, boolean local) {
        var inherited = new HashMap<@Nullable List<String>, Map<String, String>>();
        var programs = new ArrayList<JobSpec.Program>();
        for (JobRequest.Program program : world.programs) {
            programs.add(new JobSpec.Program(
                    program.command(), program.directory(),
                    inherited.computeIfAbsent(program.inherited(), listed -> inherited(listed, local)),
                            program.variables()));
        }
        return programs;
    }

    /** The launching host's agent has no login of its own, so there the caller's stands in for one. */
    private Map<String, String> inherited(@Nullable List<String> listed, boolean local) {
        var inherited = new LinkedHashMap<String, String>();
        environment.forEach((name, value) -> {
            boolean hostBound = isHostBound(name, environment);
            boolean asked;
            if (listed == null || listed.equals(JobRequest.Program.EVERY_VARIABLE)) {
                asked = !(listed == null ? hostBound : isNodesOwn(name, environment)) && !isOfOuterStep(name);
            } else {
                asked = listed.contains(name);
            }
            if (asked || (local && (hostBound || name.equals("PATH")))) {
                inherited.put(name, value);
            }
        });
        return inherited;
    }
}
