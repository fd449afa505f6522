package jrun.protocol;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node's part of a job.
 *
 * @param name its PMIx namespace: the job id, a dot, and a random part
 * @param node this node's index in the layout
 * @param ranks this node's, in ascending order
 * @param parent null unless MPI_Comm_spawn made the job
 */
public record JobSpec(
        int world,
        String name,
        Layout layout,
        int node,
        List<Rank> ranks,
        List<Program> programs,
        int universeSize,
        @Nullable SpawnParent parent,
        Settings settings) {

    /**
     * The job id that users see. It also names the PMI-1 and PMI-2 key-value space, which libraries put in file names.
     */
    public static String idOf(String name) {
        return name.split("\\.", 2)[0];
    }

    public String id() {
        return idOf(name);
    }

    /** A file that is sent with the job. */
    public record File(String name, long size, boolean executable) {
        public static String nameOf(String path) {
            return path.substring(path.lastIndexOf('/') + 1);
        }
    }

    /**
     * One rank.
     *
     * @param variables come from its host's entry and its binding, and win over its program's
     * @param cpus the processors that it may run on, or null to leave it unbound
     */
    public record Rank(
            int rank,
            int program,
            boolean readsStdin,
            Wrapper wrapper,
            Map<String, String> variables,
            @Nullable List<Integer> cpus) {}

    /** A rank's environment is the node's login environment, then {@code inherited}, then {@code variables}. */
    public record Program(
            List<String> command, String directory, Map<String, String> inherited, Map<String, String> variables) {
        public Map<String, String> over(Map<String, String> login, boolean loginWins) {
            Map<String, String> environment = new LinkedHashMap<>(loginWins ? inherited : login);
            environment.putAll(loginWins ? login : inherited);
            // With this set, bash takes `bash -c` for a login over SSH, and reads ~/.bashrc.
            environment.remove("SSH_CLIENT");
            environment.put("PWD", directory);
            environment.putAll(variables);
            return environment;
        }
    }

    /** What a rank runs under. */
    public enum Wrapper {
        NONE,
        GDB_BACKTRACE,
        GDB_INTERACTIVE,
        XTERM,
        XTERM_GDB
    }

    /**
     * What holds for every rank.
     *
     * @param loginWins the node's login environment wins over inherited variables
     * @param sharedStdin more than one rank of the job reads stdin
     * @param grace how long a process has between being asked to end and SIGKILL
     * @param tracePmi report every PMI command
     * @param preload the programs and other files that follow, or none if nodes have their own
     */
    public record Settings(
            CallerAttributes attributes,
            boolean loginWins,

            PmiChoice pmi,
            StdoutKind stdout,
            boolean sharedStdin,
            Duration grace,
            boolean leaveChildren,
            boolean tracePmi,
            List<File> preload) {}
}
