package jrun.launcher.config;

import java.util.List;
import java.util.Locale;
import jrun.model.text.Text;
import org.jspecify.annotations.Nullable;

/** Translations and advice for the options and values of mpirun_rsh, Hydra and Open MPI that {@link Option} lacks. */
public final class OtherLaunchers {
    static final String USE_BINDING = "use --bind-to or --cpus-per-rank";

    private OtherLaunchers() {}

    /** What to do about one of their flags, given without dashes: empty if nothing helps, null if it is unknown. */
    public static @Nullable String adviceOnFlag(String name) {
        return switch (name) {
            case "ssh" -> "ssh is the default, so leave it out";
            case "rsh", "bootstrap", "bootstrap-exec" -> "use --launcher or --ssh-command COMMAND";
            case "paramfile", "tune", "am" -> "set variables as VAR=value, or under env in a --job file";
            case "legacy" -> "jrun logs in to the hosts in parallel, so leave it out";
            case "tv", "debugger" -> "use -debug or --debug-rank RANK";
            case "c" -> "use -np N";
            case "pernode" -> "use -ppn 1";
            case "npersocket" -> "use -ppn N --bind-to socket";
            case "bynode", "rr", "loadbalance" -> "use --map-by node";
            case "byslot", "bycore", "rank-by" -> "use --map-by slot or --map-by node";
            case "bind-to-core", "bind-to-socket", "bind-to-none" -> "use --bind-to " + name.substring(8);
            case "binding", "membind" -> "use --bind-to none|core|socket|numa";
            case "cpu-set", "cpu-list" -> "ranks stay inside the CPU set that they inherit; divide it with --bind-to";
            case "rankfile", "rf" -> "list one host a rank in a -hostfile, and use --bind-to";
            case "default-hostfile", "machine" -> "use -hostfile FILE";
            case "nolocal", "skip-launch-node" -> "leave this host out of the host list";
            case "display-map", "display-allocation", "display", "report-bindings", "do-not-launch", "print-rank-map" ->
                "use -show";
            case "output-filename", "output", "outfile-pattern", "errfile-pattern", "outfile", "errfile" ->
                "use --output-dir DIR";
            case "prepend-pattern" -> "use -l or --tag-output";
            case "merge-stderr-to-stdout" -> "add 2>&1 to the command";
            case "s" -> "use --stdin RANK|all|none, or --preload";
            case "localhost" -> "use --iface NAME";
            case "enable-x", "disable-x" -> "use --ssh-option ForwardX11=yes or ForwardX11=no";
            case "rmk" -> "jrun finds the allocation of Slurm, PBS, LSF or SGE by itself, so leave it out";
            case "path", "prefix" -> "ranks get the caller's PATH and LD_LIBRARY_PATH, so set those";
            case "prtemca", "pmixmca", "omca" -> "for the remote shell use --ssh-command, and for the library --mca";
            case "enable-recovery", "continuous" -> "use --keep-going";
            case "with-ft" -> "jrun has no fault tolerance for Open MPI, so run such a job with its mpirun";
            case "get-stack-traces", "report-state-on-timeout" -> "--timeout always reports states and stacks";
            case "d", "debug-daemons" -> "use --verbose";
            case "profile" -> "use --timing";
            case "info" -> "use --version";
            case "dvm", "dvm-uri" -> "start resident agents with 'jrun up', and later jobs use them";
            case "dpm", "dpmspawn", "spawnfile", "startedByTv", "sparehosts", "soft", "arch", "file" -> "";
            case "initial-errhandler", "memory-alloc-kinds", "topolib", "demux", "nameserver", "order-nodes" -> "";
            case "print-all-exitcodes", "disable-hostname-propagation", "timestamp-output", "xml", "report-pid" -> "";
            case "use-hwthread-cpus", "report-uri", "ompi-server", "noprefix" -> "";
            default -> null;
        };
    }

    /** Whether an MCA parameter decides how Open MPI's launcher starts and places ranks. */
    public static boolean isLauncherParameter(String name) {
        return switch (name.split("_", -1)[0]) {
            case "plm", "ras", "rmaps", "routed", "oob", "odls", "iof", "prte" -> true;
            default -> name.equals("orte_rsh_agent") || name.startsWith("hwloc_base_binding");
        };
    }

    static boolean startsWithAny(String name, List<String> prefixes) {
        for (String prefix : prefixes) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** jrun's word for a value that they spell another way. */
    static String translate(Option option, String text) {
        if (option == Option.LAUNCHER && text.equals("fork")) {
            return "local";
        }
        if (option == Option.LAUNCHER && text.equals("slurm")) {
            return "srun";
        }
        if (option == Option.BIND_TO && text.equalsIgnoreCase("package")) {
            return "socket";
        }
        if (option == Option.MAP_BY && text.equalsIgnoreCase("core")) {
            return "slot";
        }
        if (option == Option.MAP_BY && text.toLowerCase(Locale.ROOT).endsWith(":oversubscribe")) {
            String mapping = text.substring(0, text.lastIndexOf(':'));
            return mapping.isEmpty() ? "slot" : translate(option, mapping);
        }
        if (text.equals("-1")) {
            return option == Option.TIMEOUT ? "none" : option == Option.USIZE ? "infinite" : text;
        }
        return text;
    }

    static String adviceOnValue(Option option, String text) {
        String[] parts = text.toLowerCase(Locale.ROOT).split(":", -1);
        if (option == Option.MAP_BY && parts.length == 3 && parts[2].equals("node") && Text.number(parts[1]) > 0) {
            return "; use -ppn " + parts[1];
        }
        if (option == Option.MAP_BY) {
            return "; for places within a node use --bind-to and --cpus-per-rank";
        }
        if (option == Option.BIND_TO && parts.length == 2 && parts[0].equals("core") && Text.number(parts[1]) > 0) {
            return "; use --cpus-per-rank " + parts[1];
        }
        if (option == Option.LAUNCHER) {
            return ", which is not supported" + (text.equals("rsh") ? "; use --ssh-command rsh" : "");
        }
        return "";
    }
}
