package jrun.coordinator.job;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import jrun.bootstrap.Logins;
import jrun.bootstrap.caller.CallerProcess;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.pool.Agents;
import jrun.coordinator.pool.Pool;
import jrun.coordinator.streams.Console;
import jrun.coordinator.streams.WriteDeadline;
import jrun.linux.ExitStatus;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.lifecycle.Event;
import jrun.model.lifecycle.Failure;
import jrun.model.lifecycle.Milestone;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.JobRequest;
import org.jspecify.annotations.Nullable;

/** A pool and the jobs on it. Each command calls it from a thread of its own. */
public final class Coordinator {
    private final BootstrapOptions access;
    private final Pool pool;
    private final Set<RunningJob> jobs = ConcurrentHashMap.newKeySet();

    public Coordinator(BootstrapOptions access, Loop loop) {
        this.access = access;
        pool = new Pool(loop, access);
    }

    public BootstrapOptions access() {
        return access;
    }

    public Agents pool() {
        return pool;
    }

    public List<RunningJob> jobs() {
        return List.copyOf(jobs);
    }

    public Map<Host, Agent> agents() {
        return CompletableFuture.supplyAsync(pool::agents, pool.loop()).join();
    }

    /** The job is listed until {@link #forget}. It begins when it is posted {@link Event.Begin}. */
    public JobDriver newJob(
            JobRequest request,
            BootstrapOptions wanted,
            CallerProcess caller,
            Console console,
            WriteDeadline writeDeadline,
            @Nullable Consumer<Milestone> tracer)
            throws IOException {
        return new JobDriver(pool, logins(wanted, caller), request, caller, console, writeDeadline, tracer);
    }

    public void list(RunningJob job) {
        jobs.add(job);
    }

    public void forget(RunningJob job) {
        jobs.remove(job);
    }

    /** Waits until each host has an agent or has failed. */
    public AcquireResult call(Collection<Host> hosts, BootstrapOptions wanted, CallerProcess caller) {
        return AcquireResult.take(pool, hosts, logins(wanted, caller));
    }

    /** Ends every job and then every agent. */
    public void close(String why) {
        List<RunningJob> running = jobs();
        running.forEach(job -> job.cancel(new Failure.Stated(ExitStatus.CANNOT_LAUNCH, "the job was ended: " + why)));
        running.forEach(job -> job.awaitEnd(Long.MAX_VALUE));
        pool.close();
    }

    /** A command that does not say how to log in does it as the pool has. */
    private Logins logins(BootstrapOptions wanted, CallerProcess caller) {
        return new Logins(
                wanted.launcher() == BootstrapOptions.Launcher.AUTO ? access : wanted,
                wanted.connectTimeout(),
                caller.caller().environment(),
                // The caller's directory may have been deleted, and ssh needs one to start in.
                new File(caller.caller().directory()).isDirectory()
                        ? caller.caller().directory()
                        : "/");
    }
}
