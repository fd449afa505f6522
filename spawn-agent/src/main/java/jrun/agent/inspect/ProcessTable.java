package jrun.agent.inspect;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import jrun.linux.Proc;
import jrun.protocol.RankActivity;
import org.jspecify.annotations.Nullable;

/** The node's processes at one moment. */
final class ProcessTable {
    /** {@code ticks} is the CPU time of the process and of the children that it has reaped. */
    record Entry(int pid, int parent, int session, char state, long ticks) {
        static @Nullable Entry read(int pid) {
            List<String> stat = Proc.stat(Integer.toString(pid));
            if (stat.size() < 15) {
                return null;
            }
            return new Entry(
                    pid,
                    Integer.parseInt(stat.get(1)),
                    Integer.parseInt(stat.get(3)),
                    stat.getFirst().charAt(0),
                    stat.subList(11, 15).stream().mapToLong(Long::parseLong).sum());
        }

        RankActivity.State activity() {
            return switch (state) {
                case 'R' -> RankActivity.State.RUNNING;
                case 'T', 't' -> RankActivity.State.STOPPED;
                case 'D' -> RankActivity.State.BLOCKED;
                default -> RankActivity.State.SLEEPING;
            };
        }
    }

    private final Map<Integer, Entry> byPid = new HashMap<>();
    private final Map<Integer, List<Entry>> byParent = new HashMap<>();
    private final Map<Integer, List<Entry>> bySession = new HashMap<>();

    ProcessTable() {
        for (int pid : Proc.pids()) {
            Entry entry = Entry.read(pid);
            if (entry != null) {
                byPid.put(pid, entry);
                byParent.computeIfAbsent(entry.parent, _ -> new ArrayList<>()).add(entry);
                bySession.computeIfAbsent(entry.session, _ -> new ArrayList<>()).add(entry);
            }
        }
    }

    /** The orphans in a rank's session, then the rank and its descendants by depth. */
    List<Entry> family(int leader) {
        var tree = new ArrayList<Entry>();
        var seen = new HashSet<Integer>(Set.of(leader));
        if (byPid.containsKey(leader)) {
            tree.add(byPid.get(leader));
        }
        for (int i = 0; i < tree.size(); i++) {
            byParent.getOrDefault(tree.get(i).pid, List.of()).stream()
                    .filter(child -> seen.add(child.pid))
                    .forEach(tree::add);
        }
        Stream<Entry> orphans =
                bySession.getOrDefault(leader, List.of()).stream().filter(entry -> !seen.contains(entry.pid));
        return Stream.concat(orphans, tree.stream())
                .filter(entry -> entry.state != 'Z')
                .toList();
    }

    /** The process that does a rank's work: the one with MPI, else one that is not just waiting, else the innermost. */
    @Nullable
    Entry worker(int leader) {
        List<Entry> family = family(leader);
        return Stream.<Predicate<Entry>>of(
                        ProcessTable::hasMpi,
                        entry -> entry.activity() == RankActivity.State.STOPPED,
                        entry -> entry.activity() != RankActivity.State.SLEEPING)
                .flatMap(test -> family.stream().filter(test))
                .findFirst()
                .orElse(family.isEmpty() ? null : family.getLast());
    }

    long ticks(int leader) {
        return family(leader).stream().mapToLong(Entry::ticks).sum();
    }

    /** A blocked process may hold the lock on its mappings, and then reading them would block too. */
    static boolean hasMpi(Entry process) {
        return process.state != 'D'
                && Proc.text("/proc/" + process.pid + "/maps").contains("/libmpi");
    }
}
