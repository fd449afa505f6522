package jrun.launcher.config;

import static jrun.launcher.config.Option.Scope.FIRST_FOR_ALL;
import static jrun.launcher.config.Option.Scope.JOB;
import static jrun.launcher.config.Option.Scope.PROGRAM;
import static jrun.launcher.config.Option.Scope.TYPED;
import static jrun.launcher.config.Option.Scope.TYPED_FIRST_FOR_ALL;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Every option. This table alone drives parsing, the {@code JRUN_*} variables, the YAML keys, help, suggestions, the
 * manual page and shell completion. A row has the spellings, of which the first is also the key; the value; the scope;
 * the subcommands; and the help, which starts with + if only {@code --help-all} shows it.
 */
@SuppressWarnings("ImmutableEnumChecker") // The lists are immutable.
public enum Option {
    NP("-np -n", Value.COUNT, PROGRAM, "run", "Number of ranks (default: one per slot)"),
    PPN("-ppn -N -npernode -perhost", Value.COUNT, FIRST_FOR_ALL, "run", "Give each host N slots"),
    HOSTFILE("-hostfile -f -machinefile", Value.FILE, FIRST_FOR_ALL, "run up doctor", "Read hosts from FILE"),
    HOSTS("-hosts -H -host", Value.HOSTS, FIRST_FOR_ALL, "run up doctor", "Hosts, as in a,b:4,node[01-16]"),
    MAP_BY("--map-by", Value.MAPPING, JOB, "run", "Fill each host (default), or take hosts in turn"),
    OVERSUBSCRIBE("--oversubscribe", Value.FLAG, JOB, "run", "+Let ranks share slots (default)"),
    BIND_TO("--bind-to", Value.BINDING, JOB, "run", "Bind ranks to processors (default: none)"),
    CPUS_PER_RANK("--cpus-per-rank -cpus-per-proc", Value.COUNT, JOB, "run", "Bind each rank to N cores"),
    GPUS_PER_RANK("--gpus-per-rank -gpus-per-proc", Value.COUNT, JOB, "run", "Give each rank N of the visible GPUs"),
    SHOW("-show", Value.FLAG, TYPED, "run", "Print the hosts and rank map; start nothing"),

    ENV("-env", Value.PAIR, PROGRAM, "run", "Set a variable for one program"),
    GENV("-genv", Value.PAIR, TYPED, "run", "Set a variable for all programs"),
    X("-x", Value.VARIABLE, TYPED_FIRST_FOR_ALL, "run", "+Set or pass on a variable, as in Open MPI"),
    MCA(
            "--mca -gmca",
            Value.PAIR,
            TYPED_FIRST_FOR_ALL,
            "run",
            "+Set OMPI_MCA_NAME, a parameter of the Open MPI library"),
    ENVLIST("-envlist", Value.NAMES, PROGRAM, "run", "Pass on only these of the caller's variables"),
    ENVNONE("-envnone", Value.FLAG, PROGRAM, "run", "+Pass on none of the caller's variables"),
    ENVALL("-envall", Value.FLAG, PROGRAM, "run", "+Pass on every variable, TMPDIR and HOME too"),
    GENVLIST("-genvlist", Value.NAMES, TYPED, "run", "+As -envlist, for all programs"),
    GENVNONE("-genvnone", Value.FLAG, TYPED, "run", "+As -envnone, for all programs"),
    GENVALL("-genvall", Value.FLAG, TYPED, "run", "+As -envall, for all programs"),
    EXPORT("-export", Value.FLAG, JOB, "run", "+As -genvall, but keep the values that a node's login sets"),
    EXPORT_ALL("-export-all", Value.FLAG, JOB, "run", "+As -genvall"),
    WDIR("-wdir -wd", Value.DIRECTORY, PROGRAM, "run", "Working directory (default: this one)"),
    PRELOAD("--preload --preload-binary", Value.FLAG, JOB, "run", "+Send the programs to each node"),
    PRELOAD_FILE("--preload-file --preload-files", Value.FILE, JOB, "run", "+Send FILE as well as the programs"),
    JOB_FILE("--job", Value.FILE, TYPED, "run", "Read hosts, programs and options from YAML"),
    CONFIGFILE("-configfile --app", Value.FILE, TYPED, "run", "Read programs from FILE, one a line"),
    CONFIG("-config", Value.FILE, TYPED, "run", "+Read programs from mpirun_rsh's '-n N : PROGRAM' lines"),

    LABEL("--label -l -prepend-rank", Value.FLAG, JOB, "run", "Start each output line with [RANK]"),
    TAG_OUTPUT("--tag-output", Value.FLAG, JOB, "run", "+Start each output line with [1,RANK]<stdout>:"),
    FOLD("--fold", Value.FLAG, JOB, "run", "Print identical output once, with its hosts"),
    OUTPUT_DIR("--output-dir", Value.DIRECTORY, JOB, "run", "Write a file for each rank and stream"),
    STDIN("--stdin", Value.READER, JOB, "run", "Who reads stdin (default: rank 0)"),
    STDOUT("--stdout", Value.STDOUT, JOB, "run", "+What ranks write to (default: auto, a terminal for Open MPI)"),

    TIMEOUT("--timeout", Value.LIMIT, JOB, "run", "End the job after TIME: 90, 30s, 10m, 2h"),
    INIT_TIMEOUT("--init-timeout", Value.LIMIT, JOB, "run", "End the job if MPI start-up takes longer"),
    GRACE("--grace", Value.DELAY, JOB, "run", "+Time between SIGTERM and SIGKILL (default: 3s)"),
    KEEP_GOING("--keep-going -disable-auto-cleanup", Value.FLAG, JOB, "run", "Let other ranks finish after one fails"),
    LEAVE_CHILDREN("--leave-children", Value.FLAG, JOB, "run", "+Leave running what the ranks started"),

    LAUNCHER("--launcher", Value.LAUNCHER, JOB, "run up doctor", "How to reach the hosts (default: auto)"),
    SSH_COMMAND("--ssh-command -launcher-exec", Value.COMMAND, JOB, "run up doctor", "+Run this in place of ssh"),
    SSH_OPTION("--ssh-option", Value.SSH_OPTION, JOB, "run up doctor", "Pass -o KEY=VALUE to the system's ssh"),
    SG("-sg", Value.GROUP, JOB, "run up doctor", "+Run under this group on every host"),
    IFACE("--iface", Value.INTERFACE, JOB, "run up doctor", "+The interface or address that agents call back"),
    PORT("--port", Value.PORTS, JOB, "run up doctor", "+The port that agents call back (default: any)"),
    CONNECT_TIMEOUT("--connect-timeout", Value.TIME, JOB, "run up doctor", "Time to reach each host (default: 15s)"),
    LOST_TIMEOUT("--lost-timeout", Value.TIME, JOB, "run up", "+Time until a cut-off host is lost (default: 30s)"),
    FANOUT("--fanout", Value.FANOUT, JOB, "run up", "+Relay through agents above N hosts (default: 256)"),
    FASTSSH("-fastssh", Value.FLAG, JOB, "run up", "+As --fanout 8"),
    KEEP("--keep", Value.OPTIONAL_TIME, JOB, "run", "Leave the agents up for later jobs"),
    COLD("--cold", Value.FLAG, JOB, "run", "Do not use resident agents"),
    IDLE("--idle", Value.TIME, JOB, "run up", "+End resident agents after TIME unused (default: 1h)"),
    ALLOW_RUN_AS_ROOT("--allow-run-as-root", Value.FLAG, TYPED, "run", "+Let root run a job (always so)"),

    PMI("--pmi", Value.PMI, JOB, "run", "+How ranks find each other (default: auto)"),
    PMI_PORT("--pmi-port", Value.FLAG, JOB, "run", "+Offer PMI_PORT in place of PMI_FD"),
    PMIX_LIBRARY("--pmix-library", Value.FILE, JOB, "run", "+The libpmix to serve Open MPI with"),
    USIZE("-usize", Value.UNIVERSE, JOB, "run", "+MPI_UNIVERSE_SIZE (default: system, the number of slots)"),

    VERBOSE("--verbose -v", Value.FLAG, JOB, "run up doctor", "Log the launch and the PMI exchange"),
    TIMING("--timing", Value.FLAG, JOB, "run", "Print where the launch time went"),
    TRACE("--trace", Value.FILE, JOB, "run", "+Write a timeline in Chrome's trace format"),
    DEBUG("-debug -gdb", Value.FLAG, JOB, "run", "Run under gdb, and print a crash's backtrace"),
    DEBUG_RANK("--debug-rank", Value.RANK, TYPED, "run", "+Give one rank an interactive gdb on this terminal"),
    XTERM("-xterm", Value.FLAG, TYPED, "run", "+Run each rank in an xterm"),

    WATCH("--watch", Value.FLAG, TYPED, "status", "Keep the display up to date"),
    KVS("--kvs", Value.FLAG, TYPED, "status", "Show the keys that the ranks published"),
    STACKS("--stacks", Value.FLAG, TYPED, "status", "Show the ranks' stacks, with equal ones merged"),
    QUIET("--quiet -q", Value.FLAG, JOB, "doctor", "Print only what would break a job"),
    JSON("--json", Value.FLAG, JOB, "status doctor", "Print JSON"),

    HELP("--help -h", Value.FLAG, TYPED, "run up down status doctor", "Print the common options"),
    HELP_ALL("--help-all", Value.FLAG, TYPED, "run", "Print every option and spelling"),
    VERSION("--version -V", Value.FLAG, TYPED, "run", "Print the version");

    /** Where an option may be given, and which programs of a job it is for. */
    public enum Scope {
        /** For the whole job, and can have a default. */
        JOB,
        /** For the program that it stands before, and can have a default. */
        PROGRAM,
        /** For all programs when it stands before the first, else for its own, and can have a default. */
        FIRST_FOR_ALL,
        /** As {@link #FIRST_FOR_ALL}, but only on a command line. */
        TYPED_FIRST_FOR_ALL,
        /** For the whole job, and only on a command line. */
        TYPED
    }

    private static final Map<String, Option> BY_NAME = new HashMap<>();

    static {
        for (Option option : values()) {
            for (String spelling : option.spellings) {
                BY_NAME.put(withoutDashes(spelling), option);
            }
        }
    }

    public final List<String> spellings;
    public final Value value;
    public final Scope scope;
    public final String help;

    /** Left out of {@code jrun --help}, which has to stay short. */
    public final boolean rare;

    private final List<String> subcommands;

    Option(String spellings, Value value, Scope scope, String subcommands, String help) {
        this.spellings = List.of(spellings.split(" ", -1));
        this.value = value;
        this.scope = scope;
        this.subcommands = List.of(subcommands.split(" ", -1));
        this.rare = help.startsWith("+");
        this.help = rare ? help.substring(1) : help;
    }

    /** Finds an option by any of its spellings, given without dashes. */
    public static @Nullable Option named(String name) {
        return BY_NAME.get(name);
    }

    public static String withoutDashes(String word) {
        return word.substring(word.startsWith("--") ? 2 : 1);
    }

    public String spelling() {
        return spellings.getFirst();
    }

    /** The name in a YAML file. */
    public String key() {
        return withoutDashes(spelling());
    }

    public String variable() {
        return "JRUN_" + key().toUpperCase(Locale.ROOT).replace('-', '_');
    }

    public boolean appliesTo(Subcommand subcommand) {
        return subcommands.contains(subcommand.word());
    }

    public boolean canHaveDefault() {
        return scope != TYPED && scope != TYPED_FIRST_FOR_ALL;
    }

    /** Whether {@code --no-NAME} turns it off again, after a default has turned it on. */
    public boolean isNegatable() {
        return canHaveDefault() && (value == Value.FLAG || value == Value.OPTIONAL_TIME);
    }

    /** Whether giving it again adds a value. */
    public boolean isRepeatable() {
        return this == PRELOAD_FILE
                || value == Value.PAIR
                || value == Value.VARIABLE
                || value == Value.HOSTS
                || value == Value.SSH_OPTION;
    }
}
