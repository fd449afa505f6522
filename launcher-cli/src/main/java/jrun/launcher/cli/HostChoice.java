package jrun.launcher.cli;

import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.launcher.config.IgnoredVariables;
import jrun.launcher.config.Option;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Setting.Source;
import jrun.launcher.config.Settings;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Decides where the hosts come from: options, else the scheduler, else the resident pool, else this machine. */
final class HostChoice {
    private final CallerFiles files;
    private final HostList poolHosts;
    private final IgnoredVariables ignored;

    /** A hostfile may be a pipe, which can be read only once. */
    private final Map<String, HostList> hostfiles = new HashMap<>();

    private boolean chosePoolHosts;

    HostChoice(CallerFiles files, List<Host> poolHosts, IgnoredVariables ignored) {
        this.files = files;
        this.poolHosts = HostList.of("the resident pool", poolHosts);
        this.ignored = ignored;
    }

    HostList choose(Settings settings) {
        HostList hosts = preview(settings);
        chosePoolHosts |= hosts.equals(poolHosts);
        return hosts;
    }

    /** What {@link #choose} would give. */
    HostList preview(Settings settings) {
        return withSlots(find(settings));
    }

    boolean chosePoolHosts() {
        return chosePoolHosts;
    }

    private static HostList withSlots(HostList hosts) {
        if (hosts.slots().isEmpty()) {
            throw new UsageException("there is no host with a slot in " + hosts.source());
        }
        return hosts;
    }

    private HostList find(Settings settings) {
        List<Setting> given = settings.all(Option.HOSTFILE, Option.HOSTS);
        // A standing default must not take a batch job to hosts outside its allocation.
        if (given.isEmpty() || !given.getLast().source().beats(Source.OPEN_MPI_DEFAULT_HOSTS)) {
            HostList allocation = Scheduler.allocatedHosts(files);
            if (allocation != null) {
                return allocation;
            }
        }
        if (given.isEmpty()) {
            return poolHosts.slots().isEmpty()
                    ? HostList.of("this machine", List.of(Host.named(Proc.hostName())))
                    : poolHosts;
        }
        Setting strongest = given.getLast();
        // A bad HYDRA_HOST_FILE stays an error, as it is in Hydra and has always been in jrun.
        if (!strongest.source().isOtherLaunchers() || strongest.place().equals("HYDRA_HOST_FILE")) {
            return named(settings);
        }
        try {
            return withSlots(named(settings));
        } catch (UsageException unusable) {
            String reason = String.valueOf(unusable.getMessage());
            ignored.add(strongest.place(), reason.replace(strongest.place() + ": ", ""));
            return find(settings.without(strongest));
        }
    }

    private HostList named(Settings settings) {
        Setting file = settings.get(Option.HOSTFILE);
        List<Setting> lists = settings.strongest(Option.HOSTS);
        if (file != null
                && (lists.isEmpty() || file.source().beats(lists.getFirst().source()))) {
            return hostfile(file);
        }
        boolean choosesFromFile = file != null
                && (file.source().isTyped() || file.source() == lists.getFirst().source());
        return listed(lists, file != null && choosesFromFile ? hostfile(file) : null);
    }

    private HostList hostfile(Setting file) {
        try {
            return hostfiles.computeIfAbsent(file.text(), name -> files.hostfile(name));
        } catch (UsageException e) {
            throw file.source().isTyped() ? e : e.at(file.place());
        }
    }

    private HostList listed(List<Setting> lists, @Nullable HostList from) {
        String place = lists.getFirst().place();
        String source = place.startsWith("-") ? Scanner.POSITIONAL : place.substring(0, (place + ": ").indexOf(": "));
        var hosts = new HostList(from == null ? source : source + " and " + from.source());
        for (Setting list : lists) {
            refuseFile(list);
            try {
                if (from == null) {
                    hosts.addItems(list.text(), list.hostVariables());
                } else if (list.hostVariables().isEmpty()) {
                    hosts.addChosen(list.text(), from);
                } else {
                    throw new UsageException("a host with env cannot be used together with a hostfile; keep one");
                }
            } catch (UsageException e) {
                throw e.at(list.place());
            }
        }
        return hosts;
    }

    /** To mpirun_rsh, -host is short for -hostfile. The name tells a hostfile from a file named after a host. */
    private void refuseFile(Setting list) {
        String text = list.text();
        if (list.place().startsWith("-")
                && (text.contains("/") || text.contains("hosts") || text.contains("file"))
                && Files.isRegularFile(files.path(text))) {
            throw new UsageException(list.place() + " takes host names, and " + text + " is a file; use -hostfile "
                    + text
                    + (text.contains("/") ? "" : ", or " + list.place() + " " + text + ":1 for a host of that name"));
        }
    }
}
