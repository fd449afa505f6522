package jrun.model.placement;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import jrun.model.hosts.Agent;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;
import jrun.pmi.hub.SpawnRequest;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Places the ranks of an MPI_Comm_spawn: as its info says, or else on the job's next slots. */
public final class SpawnPlacer {
    private static final int MAX_RANKS = 1 << 20;

    /** What a hostfile holds, or why it cannot be used. */
    public record Hostfile(List<Slot> slots, @Nullable UsageException mistake) {}

    public record Placement(List<JobRequest.Program> programs, List<JobRequest.Rank> ranks) {}

    private final JobRequest job;
    private final List<Slot> slots;
    private final Map<String, String> environment;
    private Map<String, Hostfile> hostfiles = Map.of();
    private int nextSlot;

    /** Made by the first spawn that needs it, as most jobs never spawn. */
    private @Nullable SpawnMap map;

    public SpawnPlacer(JobRequest request, Map<String, String> environment) {
        this.job = request;
        this.slots = request.slots();
        this.environment = environment;

        nextSlot = request.ranks().size();
    }

    /** The files that have to be read before a spawn can be placed. */
    public static List<String> hostfilesOf(SpawnRequest request, JobRequest.Program parent) {
        return request.programs().stream()
                .flatMap(program -> Stream.of("hostfile", "add-hostfile").map(program.info()::get))
                .filter(Objects::nonNull)
                .map(name -> resolve(parent.directory(), name))
                .toList();
    }

    public Placement place(
            SpawnRequest request, JobRequest.Program parent, Map<Host, Agent> agents, Map<String, Hostfile> files) {
        hostfiles = files;
        var placement = new Placement(new ArrayList<>(), new ArrayList<>());
        for (PmiMessage.Executable program : request.programs()) {
            if (program.count() < 1 || program.count() > MAX_RANKS - placement.ranks.size()) {
                throw new UsageException("a spawn has 1 to " + MAX_RANKS + " ranks, not " + program.count());
            }
            for (Slot slot : slotsOf(program, parent.directory(), agents)) {
                placement.ranks.add(new JobRequest.Rank(slot, placement.programs.size()));
            }
            var variables = new LinkedHashMap<>(parent.variables());
            variables.putAll(program.variables());
            String prefix = program.info().get("ompi_prefix");
            if (prefix != null) {
                prepend(variables, "PATH", prefix + "/bin");
                prepend(variables, "LD_LIBRARY_PATH", prefix + "/lib");
            }
            String folders = program.info().get("path");
            if (folders != null) {
                prepend(variables, "PATH", folders);
            }
            String wdir = program.info().get("wdir");
            String directory = wdir == null ? parent.directory() : resolve(parent.directory(), wdir);
            placement.programs.add(new JobRequest.Program(program.command(), directory, parent.inherited(), variables));
        }
        return placement;
    }

    private void prepend(Map<String, String> variables, String name, String folders) {
        String inherited = environment.getOrDefault(name, name.equals("PATH") ? "/usr/bin:/bin" : "");
        String rest = variables.getOrDefault(name, inherited);
        variables.put(name, rest.isEmpty() ? folders : folders + ":" + rest);
    }

    private List<Slot> slotsOf(PmiMessage.Executable program, String directory, Map<Host, Agent> agents) {
        Map<String, String> info = program.info();
        SpawnKeys keys = SpawnKeys.read(info, program.count(), job.binding());
        String choosing = info.containsKey("host") ? "host" : info.containsKey("hosts") ? "hosts" : "hostfile";
        List<Slot> named = listed(info, choosing, directory, agents);
        var added = new ArrayList<>(listed(info, "add-hostfile", directory, agents));
        added.addAll(listed(info, "add-host", directory, agents));
        if (keys.dialect() != SpawnKeys.Dialect.HYDRA || keys.shapesTheMap() || !added.isEmpty()) {
            map = map == null ? new SpawnMap(job) : map;
            return map.place(program.count(), keys, named, added);
        }
        // Hydra goes round the slots, whatever runs on them.
        var placed = new ArrayList<Slot>();
        for (int i = 0; i < program.count(); i++) {
            placed.add(named.isEmpty() ? slots.get(nextSlot++ % slots.size()) : named.get(i % named.size()));
        }
        return placed;
    }

    /** The slots of a key that holds a host list or names a hostfile; none if the key is absent. */
    private List<Slot> listed(Map<String, String> info, String key, String directory, Map<Host, Agent> agents) {
        String value = info.get(key);
        if (value == null) {
            return List.of();
        }
        var hosts = new HostList("the spawn's info");
        try {
            if (key.endsWith("file")) {
                Hostfile file = Objects.requireNonNull(hostfiles.get(resolve(directory, value)));
                if (file.mistake != null) {
                    throw file.mistake;
                }
                hosts.addAll(file.slots);
            } else {
                hosts.addItems(value, Map.of());
            }
        } catch (UsageException unusable) {
            throw unusable.at("the info key " + key);
        }
        if (hosts.slots().isEmpty()) {
            throw new UsageException("the info key " + key + " gives no host with a slot");
        }
        return hosts.slots().stream().map(slot -> known(slot, agents)).toList();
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

    private static String resolve(String directory, String path) {
        return path.startsWith("/") ? path : directory + "/" + path;
    }
}
