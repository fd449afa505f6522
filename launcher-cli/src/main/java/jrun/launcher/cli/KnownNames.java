package jrun.launcher.cli;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** The host names that can be recognised without asking the network. They tell a host from a program. */
public final class KnownNames {
    private final CallerFiles files;
    private final List<Host> poolHosts;
    private @Nullable Set<String> names;

    public KnownNames(CallerFiles files, List<Host> poolHosts) {
        this.files = files;
        this.poolHosts = poolHosts;
    }

    /** Whether the word is a well-formed host, or list of hosts. */
    public static boolean couldBeHost(String word) {
        try {
            var list = new HostList("");
            list.addItems(word, Map.of());
            return !list.slots().isEmpty() && Text.fields(word).size() == 1;
        } catch (UsageException _) {
            return false;
        }
    }

    public boolean contains(String name) {
        if (names == null) {
            names = collect();
        }
        return names.contains(name);
    }

    private Set<String> collect() {
        var found = new HashSet<>(List.of("localhost", Proc.hostName()));
        poolHosts.forEach(host -> found.add(host.name()));
        addNames("/etc/hosts", "", found);
        addNames(files.caller().environment().getOrDefault("HOME", "") + "/.ssh/config", "host", found);
        try {
            HostList allocation = Scheduler.allocatedHosts(files);
            if (allocation != null) {
                allocation.hosts().forEach(host -> found.add(host.name()));
            }
        } catch (UsageException _) {
            // Reported if the job turns out to need the allocation.
        }
        return found;
    }

    /** Adds the words of each line that starts with the keyword, or of every line if that is empty. */
    private void addNames(String file, String keyword, Set<String> found) {
        try {
            files.read("file", file, Limits.HOSTFILE_MEGABYTES).lines().forEach(line -> {
                List<String> words = Text.fields(line.split("#", -1)[0]);
                if (!words.isEmpty() && (keyword.isEmpty() || keyword.equalsIgnoreCase(words.getFirst()))) {
                    found.addAll(words.subList(1, words.size()));
                }
            });
        } catch (UsageException _) {
            // Neither file has to exist.
        }
    }
}
