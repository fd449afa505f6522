package jrun.coordinator.resident;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.coordinator.control.SocketRegistry;
import jrun.linux.OsText;
import jrun.linux.PrivateDirectory;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.request.Caller;
import jrun.model.text.Text;

/**
 * Saves the slots given to {@code jrun up} in pool-PID.hosts, beside the pool's socket. A job that names no hosts runs
 * on them even if it is launched without the pool, because that is busy, stopped, dead or incompatible.
 */
public final class PoolHosts {
    private static final String SUFFIX = ".hosts";

    private final Path file = PrivateDirectory.forSockets().path().resolve(SocketRegistry.POOL + Proc.pid() + SUFFIX);
    private final List<String> identity;
    private List<Host> saved = List.of();
    private boolean removed;

    /** {@code poolIsDead} says that its coordinator was killed, and that {@code jrun down} has not been run since. */
    public record Found(List<Host> slots, boolean poolIsDead) {}

    PoolHosts(List<String> identity) {
        this.identity = identity;
    }

    /** The file is a hostfile, whose first two lines are comments that say whom it is for. */
    synchronized void save(List<Host> slots) throws IOException {
        if (removed || slots.equals(saved)) {
            return;
        }
        var text = new StringBuilder(header(identity));
        for (Host host : slots) {
            text.append(host.name())
                    .append(host.user() == null ? "" : " user=" + host.user())
                    .append(host.port() == 0 ? "\n" : " port=" + host.port() + "\n");
        }
        Path unfinished = Files.write(file.resolveSibling("." + file.getFileName()), OsText.encode(text.toString()));
        Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
        saved = slots;
        removeDead(identity.getFirst());
    }

    synchronized void remove() {
        removed = true;
        file.toFile().delete();
    }

    /** Of the pools in the caller's allocation: the one that would serve the caller, or else the newest. */
    public static Found find(Caller caller) {
        List<Path> files = ofAllocation(Scheduler.allocationId(caller.environment()));
        if (files.isEmpty()) {
            return new Found(List.of(), false);
        }
        String own = header(PoolIdentity.of("self", caller.environment()));
        Path best = Collections.max(
                files,
                Comparator.comparing((Path each) -> Proc.text(each.toString()).startsWith(own))
                        .thenComparing(each -> each.toFile().lastModified()));
        var hosts = new HostList("the resident pool");
        hosts.addLines(best.toString(), Proc.text(best.toString()));
        return new Found(hosts.slots().stream().map(Slot::host).toList(), isDead(best));
    }

    public static void removeDead(String allocation) {
        for (Path file : ofAllocation(allocation)) {
            if (isDead(file)) {
                file.toFile().delete();
                PoolLog.removeIfUneventful(Integer.parseInt(SocketRegistry.pidOf(file)));
            }
        }
    }

    private static List<Path> ofAllocation(String allocation) {
        var files = new ArrayList<Path>();
        for (Path each : SocketRegistry.list(SocketRegistry.POOL, SUFFIX)) {
            if (Proc.text(each.toString()).startsWith(firstLine(allocation))) {
                files.add(each);
            }
        }
        return files;
    }

    private static boolean isDead(Path file) {
        return !Proc.text("/proc/" + SocketRegistry.pidOf(file) + "/cmdline").startsWith("jrun-pool");
    }

    private static String header(List<String> identity) {
        return firstLine(identity.getFirst()) + "# surroundings " + identity.hashCode() + "\n";
    }

    private static String firstLine(String allocation) {
        return "# allocation " + Text.quote(allocation) + "\n";
    }
}
