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
import jrun.linux.ProcessStat;
import jrun.protocol.RankActivity;
import org.jspecify.annotations.Nullable;

/** The node's processes at one moment. */
final class ProcessTable {
    static RankActivity.State activity(ProcessStat process) {
        return switch (process.state()) {
            case 'R' -> RankActivity.State.RUNNING;
            case 'T', 't' -> RankActivity.State.STOPPED;
            case 'D' -> RankActivity.State.BLOCKED;
            default -> RankActivity.State.SLEEPING;
        };
    }

    private final Map<Integer, ProcessStat> byPid = new HashMap<>();
    private final Map<Integer, List<ProcessStat>> byParent = new HashMap<>();
    private final Map<Integer, List<ProcessStat>> bySession = new HashMap<>();

    ProcessTable() {
        for (int pid : Proc.pids()) {
            ProcessStat entry = ProcessStat.read(pid);
            if (entry != null) {
                byPid.put(pid, entry);
                byParent.computeIfAbsent(entry.parent(), _ -> new ArrayList<>()).add(entry);
                bySession
                        .computeIfAbsent(entry.session(), _ -> new ArrayList<>())
                        .add(entry);
            }
        }
    }

    /** The orphans in a rank's session, then the rank and its descendants by depth. */
    List<ProcessStat> family(int leader) {
        var tree = new ArrayList<ProcessStat>();
        var seen = new HashSet<Integer>(Set.of(leader));
        if (byPid.containsKey(leader)) {
            tree.add(byPid.get(leader));
        }
        for (int i = 0; i < tree.size(); i++) {
            byParent.getOrDefault(tree.get(i).pid(), List.of()).stream()
                    .filter(child -> seen.add(child.pid()))
                    .forEach(tree::add);
        }
        Stream<ProcessStat> orphans =
                bySession.getOrDefault(leader, List.of()).stream().filter(entry -> !seen.contains(entry.pid()));
        return Stream.concat(orphans, tree.stream())
                .filter(entry -> entry.state() != 'Z')
                .toList();
    }

    /** The process that does a rank's work: the one with MPI, else one that is not just waiting, else the innermost. */
    @Nullable
    ProcessStat worker(int leader) {
        List<ProcessStat> family = family(leader);
        return Stream.<Predicate<ProcessStat>>of(
                        ProcessStat::hasMpi,
                        entry -> activity(entry) == RankActivity.State.STOPPED,
                        entry -> activity(entry) != RankActivity.State.SLEEPING)
                .flatMap(test -> family.stream().filter(test))
                .findFirst()
                .orElse(family.isEmpty() ? null : family.getLast());
    }

    long ticks(int leader) {
        return family(leader).stream().mapToLong(ProcessStat::ticks).sum();
    }
}
