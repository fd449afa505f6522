package jrun.launcher.cli;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Option;
import jrun.launcher.config.Segment;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Settings;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.placement.SlotCursor;
import jrun.model.request.JobRequest;
import jrun.model.request.JobRequest.Debugging;
import jrun.model.request.JobRequest.Ending;
import jrun.model.request.JobRequest.Label;
import jrun.model.request.JobRequest.Program;
import jrun.model.request.JobRequest.Rank;
import jrun.model.request.JobRequest.Streams;
import jrun.model.text.Limits;
import jrun.model.text.UsageException;
import jrun.protocol.Binding;
import jrun.protocol.PmiChoice;
import jrun.protocol.StdoutKind;
import org.jspecify.annotations.Nullable;

/** Turns settings and programs into a job with its ranks placed. */
final class JobBuilder {
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final CallerFiles files;
    private final HostChoice hostChoice;
    private final Settings settings;

    /** Programs that name the same hosts share a placement, so that each goes on where the last stopped. */
    private final Map<String, SlotCursor> placements = new LinkedHashMap<>();

    private final HostList offered = new HostList("the job");
    private final Map<Host, Integer> ranksByHost = new HashMap<>();
    private final List<Rank> ranks = new ArrayList<>();

    JobBuilder(CallerFiles files, HostChoice hostChoice, Settings settings) {
        this.files = files;
        this.hostChoice = hostChoice;
        this.settings = settings;
    }

    JobRequest build(List<Segment> segments) {
        var programs = new ArrayList<Program>();
        for (Segment segment : segments) {
            Settings own = settings.with(segment.settings());
            Settings counted = segments.size() == 1 ? own : Settings.NONE.with(segment.settings());
            place(segment, own, counted.number(Option.NP, 0), programs.size());
            programs.add(new ProgramBuilder(files, own).build(segment.command()));
        }
        Setting total = settings.get(Option.NP);
        if (total != null && total.source().beats(Setting.Source.VARIABLE) && total.number() != ranks.size()) {
            throw new UsageException(total.place() + " is " + total.number() + ", but the programs add up to "
                    + ranks.size() + " ranks; leave it out");
        }
        List<Slot> slots = offered.slots();
        var sources = new LinkedHashSet<String>();
        for (SlotCursor placement : placements.values()) {
            sources.add(placement.source());
        }
        return new JobRequest(
                String.join(" and ", sources),
                slots,
                programs,
                ranks,
                universeSize(Math.max(slots.size(), ranks.size())),
                settings.wins(Option.EXPORT, Option.EXPORT_ALL),
                preload(),
                binding(),
                pmi(),
                streams(),
                ending(),
                debugging());
    }

    private void place(Segment segment, Settings own, int wanted, int program) {
        SlotCursor placement = placement(own);
        int count = wanted > 0 ? wanted : placement.free();
        if (count <= 0) {
            throw new UsageException("no slot is left for " + segment.command().getFirst()
                    + "; give each program its own number of ranks with -np");
        }
        if (count > Limits.RANKS - ranks.size()) {
            throw new UsageException("the programs add up to more than the limit of " + Limits.RANKS + " ranks");
        }
        List<Setting> sharing = settings.all(Option.OVERSUBSCRIBE);
        if (count > placement.free() && !sharing.isEmpty() && !settings.isOn(Option.OVERSUBSCRIBE)) {
            throw new UsageException(count + " ranks do not fit the " + placement.free() + " free slots of "
                    + placement.source() + ", and " + sharing.getLast().place() + " forbids sharing them");
        }
        for (int i = 0; i < count; i++) {
            ranks.add(new Rank(placement.next(), program));
        }
    }

    private SlotCursor placement(Settings own) {
        var key = new StringBuilder();
        for (Option option : List.of(Option.HOSTFILE, Option.HOSTS, Option.PPN)) {
            for (Setting setting : own.strongest(option)) {
                key.append(option.key() + "=" + setting.text() + setting.hostVariables() + "\n");
            }
        }
        SlotCursor placement = placements.get(key.toString());
        if (placement == null) {
            Setting mapping = settings.get(Option.MAP_BY);
            boolean byNode = mapping != null && mapping.is("node");
            placement = new SlotCursor(hostChoice.choose(own), own.number(Option.PPN, 0), byNode, ranksByHost);
            placements.put(key.toString(), placement);
            offered.addAll(placement.slots());
        }
        return placement;
    }

    private int universeSize(int slots) {
        Setting size = settings.get(Option.USIZE);
        if (size == null || size.is("system")) {
            return slots;
        }
        return size.is("infinite") ? -1 : size.number();
    }

    private @Nullable List<String> preload() {
        var names = new LinkedHashSet<String>();
        for (Setting file : settings.all(Option.PRELOAD_FILE)) {
            // Open MPI's spelling takes a list.
            boolean isList = file.place().endsWith("preload-files");
            names.addAll(isList ? List.of(file.text().split(",", -1)) : List.of(file.text()));
        }
        names.remove("");
        List<Setting> both = settings.all(Option.PRELOAD, Option.PRELOAD_FILE);
        return !both.isEmpty() && both.getLast().isOn() ? List.copyOf(names) : null;
    }

    private Binding binding() {
        Setting bindTo = settings.get(Option.BIND_TO);
        Binding.Unit unit = bindTo == null ? Binding.Unit.NONE : bindTo.choice(Binding.Unit.values());
        int cpus = 1;
        if (unit == Binding.Unit.CORE || settings.wins(Option.CPUS_PER_RANK, Option.BIND_TO)) {
            unit = Binding.Unit.CORE;
            cpus = settings.number(Option.CPUS_PER_RANK, 1);
        }
        int gpus = settings.number(Option.GPUS_PER_RANK, 0);
        return unit == Binding.Unit.NONE && gpus == 0 ? Binding.NONE : new Binding(unit, cpus, gpus);
    }

    private PmiChoice pmi() {
        Setting chosen = settings.get(Option.PMI);
        var protocol = chosen == null ? PmiChoice.Protocol.AUTO : chosen.choice(PmiChoice.Protocol.values());
        boolean port = settings.isOn(Option.PMI_PORT);
        String library = path(Option.PMIX_LIBRARY);
        if (protocol == PmiChoice.Protocol.PMIX) {
            port = settings.wins(Option.PMI_PORT, Option.PMI);
            protocol = port ? PmiChoice.Protocol.AUTO : protocol;
        } else if (protocol != PmiChoice.Protocol.AUTO) {
            boolean libraryWins = settings.wins(Option.PMIX_LIBRARY, Option.PMI);
            protocol = libraryWins ? PmiChoice.Protocol.AUTO : protocol;
            library = libraryWins ? library : null;
        }
        return new PmiChoice(protocol, port, library);
    }

    private Streams streams() {
        Label label = Label.NONE;
        if (settings.wins(Option.LABEL, Option.TAG_OUTPUT, Option.FOLD)) {
            label = Label.RANK;
        } else if (settings.wins(Option.TAG_OUTPUT, Option.LABEL, Option.FOLD)) {
            label = Label.TAG;
        }
        Setting stdout = settings.get(Option.STDOUT);
        return new Streams(
                stdin(),
                label,
                settings.wins(Option.OUTPUT_DIR, Option.FOLD) ? path(Option.OUTPUT_DIR) : null,
                settings.wins(Option.FOLD, Option.OUTPUT_DIR, Option.LABEL, Option.TAG_OUTPUT),
                stdout == null ? StdoutKind.AUTO : stdout.choice(StdoutKind.values()));
    }

    /** The rank under an interactive gdb needs the terminal's input. */
    private int stdin() {
        Setting reader = settings.oneOf(Option.STDIN, Option.DEBUG_RANK);
        if (reader == null) {
            return 0;
        }
        if (reader.is("all") || reader.is("none")) {
            return reader.is("all") ? Streams.ALL : Streams.NONE;
        }
        if (reader.number() >= ranks.size()) {
            throw new UsageException(reader.place() + " names rank " + reader.number() + ", but the job's last rank is "
                    + (ranks.size() - 1));
        }
        return reader.number();
    }

    private Ending ending() {
        return new Ending(
                settings.limit(Option.INIT_TIMEOUT),
                settings.limit(Option.TIMEOUT),
                settings.time(Option.GRACE, GRACE),
                settings.isOn(Option.KEEP_GOING),
                settings.isOn(Option.LEAVE_CHILDREN));
    }

    private Debugging debugging() {
        return new Debugging(
                settings.isOn(Option.TIMING),
                path(Option.TRACE),
                settings.isOn(Option.DEBUG),
                settings.number(Option.DEBUG_RANK, -1),
                settings.wins(Option.XTERM, Option.DEBUG_RANK));
    }

    private @Nullable String path(Option option) {
        String name = settings.text(option);
        return name == null ? null : files.absolute(name);
    }
}
