package jrun.coordinator.job;

import java.io.File;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import jrun.bootstrap.Logins;
import jrun.coordinator.loop.Loop;
import jrun.coordinator.pool.Agents;
import jrun.coordinator.pool.Pool;
import jrun.coordinator.streams.Console;
import jrun.diagnostics.monitor.RunningJob;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.lifecycle.Failure;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.CallerProcess;
import jrun.model.request.JobRequest;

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

    /** Runs a job to its end, and gives jrun's exit status. */
    public int run(JobRequest request, BootstrapOptions wanted, CallerProcess caller, Console console)
            throws IOException {
        return new Launch(request, wanted, pool, logins(wanted, caller), caller, console).run(jobs);
    }

    /** Waits until each host has an agent or has failed. */
    public AcquireResult call(Collection<Host> hosts, BootstrapOptions wanted, CallerProcess caller) {
        return AcquireResult.take(pool, hosts, logins(wanted, caller));
    }

    /** Ends every job and then every agent. */
    public void close(String why) {
        List<RunningJob> running = jobs();
        running.forEach(job -> job.cancel(new Failure.Stated(Failure.CANNOT_LAUNCH, "the job was ended: " + why)));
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
