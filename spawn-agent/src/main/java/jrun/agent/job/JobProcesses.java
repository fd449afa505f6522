package jrun.agent.job;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import jrun.agent.cleanup.JobTag;
import jrun.linux.Fd;
import jrun.linux.FileAccess;
import jrun.linux.OsText;
import jrun.linux.PidRange;
import jrun.linux.Proc;
import jrun.linux.ProcessStat;
import jrun.pmi.node.PmiProtocolException;
import org.jspecify.annotations.Nullable;

/** Every process of a job on this node: its ranks, and all that they have started. */
final class JobProcesses {
    /** Programs that only pass text on, and end by themselves when its writer does. */
    private static final Set<String> TEXT_TOOLS = Set.of(
            "tee", "cat", "sed", "awk", "gawk", "mawk", "grep", "tr", "cut", "sort", "uniq", "ts", "gzip", "pigz",
            "bzip2", "xz", "zstd", "logger");

    private static final int LONGEST_COMMAND = 200;

    final JobTag tag;
    private final PidRange newPids = PidRange.fromNow();
    private final Set<String> stdinPipes = new HashSet<>();

    JobProcesses(JobTag tag) {
        this.tag = tag;
    }

    List<ProcessStat> living() {
        return tag.processes(newPids);
    }

    /** Notes that this pipe brings jrun's stdin, so that its reader is not taken for a filter. */
    void addStdin(int fd) {
        stdinPipes.add(Proc.link("/proc/self/fd/" + fd));
    }

    /** The processes that read another's output, as in {@code exec > >(sort)}, and their descendants. */
    List<ProcessStat> filters(List<ProcessStat> living) {
        var pids = new HashSet<Integer>();
        living.stream().filter(this::readsPipe).forEach(process -> pids.add(process.pid()));
        for (int known = 0; known < pids.size(); ) {
            known = pids.size();
            living.stream().filter(process -> pids.contains(process.parent())).forEach(child -> pids.add(child.pid()));
        }
        return living.stream().filter(process -> pids.contains(process.pid())).toList();
    }

    boolean hasUnreadInput(ProcessStat process) {
        int fd = readsPipe(process) ? Fd.openWithoutWaiting(stdinOf(process)) : -1;
        boolean unread = fd >= 0 && Fd.available(fd) > 0;
        Fd.close(fd);
        return unread;
    }

    /** As the tee in {@code solver | tee log}. Without it, the solver would die of SIGPIPE as it saves. */
    boolean passesTextOn(ProcessStat process) {
        return TEXT_TOOLS.contains(process.name()) && readsPipe(process);
    }

    /** As {@code PmiOwner.secondInitializer}: the youngest of the processes that a rank's variables have reached. */
    @Nullable
    String secondInitializer(int rank, boolean certain) {
        List<ProcessStat> all = living().stream()
                .filter(process -> process.variables().contains("JRUN_RANK=" + rank))
                .sorted(Comparator.comparingLong(ProcessStat::startTicks).thenComparingInt(ProcessStat::pid))
                .toList();
        List<ProcessStat> withMpi = all.stream()
                .filter(process -> process.hasMpi() && (certain || !process.onlyForked()))
                .toList();
        if (withMpi.size() < 2 && (!certain || all.isEmpty())) {
            return null;
        }
        int pid = (withMpi.isEmpty() ? all : withMpi).getLast().pid();
        String command = String.join(" ", OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/cmdline")));
        return "pid " + pid + ": "
                + PmiProtocolException.printable(command.substring(0, Math.min(command.length(), LONGEST_COMMAND)));
    }

    /** "sleep, tail": without pids, so that the same words from many hosts fold. */
    static String names(List<ProcessStat> processes) {
        return PmiProtocolException.printable(processes.stream()
                .map(ProcessStat::name)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .limit(8)
                .collect(Collectors.joining(", ")));
    }

    private boolean readsPipe(ProcessStat process) {
        return !stdinPipes.contains(Proc.link(stdinOf(process))) && FileAccess.isPipe(stdinOf(process));
    }

    private static String stdinOf(ProcessStat process) {
        return "/proc/" + process.pid() + "/fd/0";
    }
}
