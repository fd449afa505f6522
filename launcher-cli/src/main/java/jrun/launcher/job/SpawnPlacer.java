package jrun.launcher.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jrun.launcher.hosts.HostList;
import jrun.launcher.pool.Agent;
import jrun.launcher.request.Host;
import jrun.launcher.request.JobRequest;
import jrun.launcher.request.JobRequest.Slot;
import jrun.launcher.request.UsageException;
import jrun.linux.FileAccess;
import jrun.pmi.hub.SpawnRequest;

/** Places the ranks of an MPI_Comm_spawn: on the hosts that its info names, or else on the job's next slots. */
public final class SpawnPlacer {
    private static final int MAX_RANKS = 1 << 20;

    record Placement(List<JobRequest.Program> programs, List<JobRequest.Rank> ranks) {}

    private final List<Slot> slots;
    private final String path;
    private final Function<String, List<Slot>> hostfile;
    private int nextSlot;

    /** {@code hostfile} reads one from its absolute path, and may throw {@link UsageException}. */
    public SpawnPlacer(JobRequest request, Map<String, String> environment, Function<String, List<Slot>> hostfile) {
        this.slots = request.slots();
        this.path = environment.getOrDefault("PATH", "/usr/bin:/bin");
        this.hostfile = hostfile;
        nextSlot = request.ranks().size();
    }

    Placement place(SpawnRequest request, JobRequest.Program parent, Map<Host, Agent> agents) {
        var placement = new Placement(new ArrayList<>(), new ArrayList<>());
        for (SpawnRequest.Program program : request.programs()) {
            if (program.count() < 1 || program.count() > MAX_RANKS - placement.ranks.size()) {
                throw new UsageException("a spawn has 1 to " + MAX_RANKS + " ranks, not " + program.count());
            }
            List<Slot> named = named(program.info(), parent.directory(), agents);
            for (int i = 0; i < program.count(); i++) {
                Slot slot = named.isEmpty() ? slots.get(nextSlot++ % slots.size()) : named.get(i % named.size());
                placement.ranks.add(new JobRequest.Rank(slot, placement.programs.size()));
            }
            var variables = new LinkedHashMap<>(parent.variables());
            variables.putAll(program.variables());
            String folders = program.info().get("path");
            if (folders != null) {
                variables.put("PATH", folders + ":" + variables.getOrDefault("PATH", path));
            }
            String wdir = program.info().get("wdir");
            String directory = wdir == null ? parent.directory() : FileAccess.resolve(parent.directory(), wdir);
            placement.programs.add(new JobRequest.Program(program.command(), directory, parent.inherited(), variables));
        }
        return placement;
    }

    private List<Slot> named(Map<String, String> info, String directory, Map<Host, Agent> agents) {
        String list = info.containsKey("host") ? info.get("host") : info.get("hosts");
        String file = info.get("hostfile");
        List<Slot> named = List.of();
        if (list != null) {
            var hosts = new HostList("the spawn's info");
            hosts.addItems(list, Map.of());
            named = hosts.slots();
        } else if (file != null) {
            named = hostfile.apply(FileAccess.resolve(directory, file));
        }
        return named.stream().map(slot -> known(slot, agents)).toList();
    }

    /** Programs name hosts as MPI_Get_processor_name does, and without the user or port that the job logs in with. */
    private Slot known(Slot wanted, Map<Host, Agent> agents) {
        Host host = wanted.host();
        if (host.user() == null && host.port() == 0) {
            for (Slot slot : slots) {
                Agent agent = agents.get(slot.host());
                if (slot.host().name().equals(host.name())
                        || (agent != null && agent.hostName().equals(host.name()))) {
                    return wanted.variables().isEmpty() ? slot : new Slot(slot.host(), wanted.variables());
                }
            }
        }
        return wanted;
    }
}
