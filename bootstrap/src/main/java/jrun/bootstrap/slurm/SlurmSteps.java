package jrun.bootstrap.slurm;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.bootstrap.scheduler.SlurmJob;
import jrun.bootstrap.shell.RemoteShell;
import jrun.model.hosts.Host;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import jrun.model.request.BootstrapOptions;
import jrun.model.text.UsageException;
import jrun.protocol.HostRanges;
import org.jspecify.annotations.Nullable;

/** Decides which hosts' agents start in job steps of the caller's Slurm allocation, and in which step. */
public final class SlurmSteps {
    private final Srun srun;
    private final boolean demanded;
    private final String job;
    private final Set<String> nodes = new HashSet<>();

    /** The node whose batch script is the caller. Slurm already confines and accounts for what starts there. */
    private final @Nullable String batchNode;

    private final Map<String, SharedStep> expected = new HashMap<>();

    private SlurmSteps(Srun srun, boolean demanded, Map<String, String> environment) {
        this.srun = srun;
        this.demanded = demanded;
        job = Objects.requireNonNullElse(Scheduler.SLURM.jobId(environment), "");
        batchNode = environment.containsKey("SLURM_STEP_ID") ? null : environment.get("SLURMD_NODENAME");
        try {
            if (!job.isEmpty()) {
                new SlurmJob(environment).nodes().forEach(host -> nodes.add(host.name()));
            }
        } catch (UsageException noList) {
            // Then no host is known to be in the allocation.
        }
    }

    /** Null where every host is reached in another way. */
    public static @Nullable SlurmSteps of(
            BootstrapOptions.Launcher launcher, Map<String, String> environment, String directory) {
        boolean demanded = launcher == BootstrapOptions.Launcher.SRUN;
        // Slurm names the context to its prologs and epilogs. A step would wait there for that very script to end.
        boolean possible = launcher == BootstrapOptions.Launcher.AUTO
                && Scheduler.SLURM.jobId(environment) != null
                && !environment.containsKey("SLURM_SCRIPT_CONTEXT");
        if (!demanded && !possible) {
            return null;
        }
        var srun = new Srun(environment, directory);
        return demanded || srun.isInstalled() ? new SlurmSteps(srun, demanded, environment) : null;
    }

    public boolean covers(Host host) {
        return node(host) != null && !isBatchNode(host);
    }

    /** Slurm's name for this machine need not be its host name, nor resolve. */
    public boolean isBatchNode(Host host) {
        return !demanded && batchNode != null && batchNode.equals(node(host));
    }

    public synchronized void expect(List<Host> hosts, IntConsumer onSignal) {
        var names = new LinkedHashSet<String>();
        for (Host host : hosts) {
            if (covers(host)) {
                names.add(node(host));
            }
        }
        names.removeAll(expected.keySet());
        var step = new SharedStep(srun, names, onSignal);
        names.forEach(name -> expected.put(name, step));
    }

    /** A host's first attempt is in the step that it was expected in, and any other is in a step of its own. */
    public RemoteShell open(Host host) throws LoginFailure {
        String node = node(host);
        if (node == null) {
            throw new LoginFailure(Cause.NOT_ALLOCATED, whyNot(host));
        }
        SharedStep step;
        synchronized (this) {
            step = expected.remove(node);
        }
        return step == null ? srun.openOwnStep(node) : step.open(node);
    }

    private @Nullable String node(Host host) {
        if (host.user() != null || host.port() != 0) {
            return null;
        }
        String shortName = host.name().split("\\.", -1)[0];
        return nodes.contains(host.name()) ? host.name() : nodes.contains(shortName) ? shortName : null;
    }

    private String whyNot(Host host) {
        if (job.isEmpty()) {
            return "SLURM_JOB_ID is not set";
        }
        return host.user() != null || host.port() != 0
                ? "a user or a port needs SSH"
                : "job " + job + " has " + HostRanges.fold(new TreeSet<>(nodes));
    }
}
