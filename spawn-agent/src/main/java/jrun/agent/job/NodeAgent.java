package jrun.agent.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jrun.agent.inspect.Inspector;
import jrun.agent.pmi.NodePmi;
import jrun.agent.spawn.LinuxSpawner;
import jrun.agent.spawn.NodeLogin;
import jrun.agent.spawn.Spawner;
import jrun.linux.EventLoop;
import jrun.linux.Limit;
import jrun.linux.Proc;
import jrun.protocol.FromAgent;
import jrun.protocol.JobSpec;
import jrun.protocol.ToAgent;

/** A node's jobs. It is the same code in a remote agent and inside the launcher, and lives on one loop. */
public final class NodeAgent {

    private final NodeServices services;
    private final Consumer<FromAgent> coordinator;
    private final Map<Integer, NodeJob> jobs = new HashMap<>();
    private boolean leaving;

    public NodeAgent(EventLoop loop, NodeLogin login, Consumer<FromAgent> coordinator) {
        this(loop, login, new LinuxSpawner(), coordinator);
    }

    public NodeAgent(EventLoop loop, NodeLogin login, Spawner spawner, Consumer<FromAgent> coordinator) {
        this.coordinator = coordinator;
        this.services = new NodeServices(loop, login, new NodePmi(loop), spawner);
        Limit.OPEN_FILES.setSoft(Limit.UNLIMITED);
    }

    /** Who this is. Ranks can share memory only within one kernel, host name, network and user. */
    public static FromAgent.CheckIn checkIn() {
        String machine = Proc.text("/proc/sys/kernel/random/boot_id") + " " + Proc.hostName() + " "
                + Proc.link("/proc/self/ns/net") + " " + Proc.uid()
                // The build sets this, so that one training run has both a local and a remote node.
                + System.getProperty("jrun.machine", "");
        return new FromAgent.CheckIn(machine, Proc.hostName(), Proc.pid());
    }

    public void receive(ToAgent message) {
        switch (message) {
            case ToAgent.ForWorld(int number, ToAgent.JobCommand order) -> {
                NodeJob job = jobs.get(number);
                if (job != null) {
                    job.obey(order);
                }
            }
            case ToAgent.Prepare(JobSpec spec) -> {
                var job = new NodeJob(spec, services, news -> report(spec.world(), news));
                jobs.put(spec.world(), job);
                job.prepare();
            }
            case ToAgent.Ask ask ->
                Inspector.answer(
                        ask.question(),
                        number -> jobs.containsKey(number) ? jobs.get(number).view() : null,
                        services.login(),
                        reply -> services.loop()
                                .execute(() -> coordinator.accept(new FromAgent.Answer(ask.number(), reply))));
            case ToAgent.Shutdown() -> leave();
            case ToAgent.Welcome _, ToAgent.Heartbeat _, ToAgent.Delegate _, ToAgent.Forward _ -> {}
        }
    }

    /** Ends every job, then stops the loop. */
    public void leave() {
        if (!leaving) {
            leaving = true;
            List.copyOf(jobs.values()).forEach(NodeJob::orphan);
            stopIfDone();
        }
    }

    /** For when the loop has crashed: the watchdog ends whatever is still running. */
    public void abandon() {
        services.spawner().close();
    }

    private void report(int world, FromAgent.JobEvent news) {
        coordinator.accept(new FromAgent.OfWorld(world, System.nanoTime(), news));
        if (news instanceof FromAgent.Done) {
            jobs.remove(world);
            stopIfDone();
        }
    }

    private void stopIfDone() {
        if (leaving && jobs.isEmpty()) {
            services.pmi().close();
            services.spawner().close();
            services.loop().stop();
        }
    }
}
