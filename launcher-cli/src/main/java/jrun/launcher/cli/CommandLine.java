package jrun.launcher.cli;

import static jrun.model.text.Text.quote;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.ConfigFile;
import jrun.launcher.config.Defaults;
import jrun.launcher.config.ForeignVariables;
import jrun.launcher.config.IgnoredVariables;
import jrun.launcher.config.Option;
import jrun.launcher.config.Segment;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Setting.Source;
import jrun.launcher.config.Settings;
import jrun.launcher.config.Subcommand;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.request.BootstrapOptions;
import jrun.model.request.Caller;
import jrun.model.request.JobRequest;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Parses a caller's arguments, environment and configuration files into a command. It uses no network. */
public final class CommandLine {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration IDLE = Duration.ofHours(1);
    private static final int FASTSSH_FANOUT = 8;

    private final CallerFiles files;
    private final String systemFile;
    private final List<Host> poolHosts;
    private final KnownNames knownNames;
    private final IgnoredVariables ignored = new IgnoredVariables();
    private final ForeignVariables foreign;

    CommandLine(Caller caller, List<Host> poolHosts, String systemFile) {
        this.files = new CallerFiles(caller);
        this.systemFile = systemFile;
        this.poolHosts = poolHosts;
        this.foreign = new ForeignVariables(files, ignored);
        this.knownNames = new KnownNames(files, poolHosts);
    }

    /**
     * Parses and checks a command line.
     *
     * @param poolHosts the resident pool's hosts, once for each slot; empty if there is no pool
     * @throws UsageException if the words, or a file or variable that they rely on, cannot be used
     */
    public static Command parse(Caller caller, List<Host> poolHosts) {
        return new CommandLine(caller, poolHosts, Defaults.SYSTEM_FILE).parse();
    }

    Command parse() {
        List<String> words = files.caller().arguments();
        // To mpirun_rsh -v is the version, and to the others it is verbose, which means nothing alone.
        if (words.equals(List.of("-v"))) {
            return new Command.Print(Version.TEXT);
        }
        if (words.equals(List.of("help"))) {
            return new Command.Print(Help.of(Subcommand.RUN));
        }
        Subcommand subcommand = words.isEmpty() ? null : Subcommand.named(words.getFirst());
        return subcommand == null ? run(words) : subcommand(subcommand, words.subList(1, words.size()));
    }

    private Command run(List<String> words) {
        var scanner = new Scanner(files, knownNames);
        scanner.scanCommandLine(words);
        Settings typed = Settings.NONE.with(scanner.shared);
        Command information = information(typed, Subcommand.RUN);
        if (information != null) {
            return information;
        }
        Settings settings = Defaults.read(files, systemFile);
        List<Segment> programs = scanner.programs;
        Setting file = typed.oneOf(Option.JOB_FILE, Option.CONFIGFILE, Option.CONFIG);
        if (file != null && file.option() == Option.JOB_FILE) {
            ConfigFile job = ConfigFile.readJob(files, file.text());
            settings = settings.with(job.settings);
            if (!job.programs.isEmpty()) {
                refuseTypedProgram(file, programs);
                programs = job.programs;
            }
        } else if (file != null) {
            refuseTypedProgram(file, programs);
            ProgramFile.scan(files, file, scanner);
        }
        if (programs.isEmpty()) {
            throw noProgram(scanner.shared);
        }
        settings = settings.with(scanner.shared);
        settings = settings.with(foreign.read(settings.all(Option.MCA)));
        boolean cold = settings.wins(Option.COLD, Option.KEEP);
        var hostChoice = new HostChoice(files, cold ? List.of() : poolHosts, ignored);
        settings = withoutBanOnUncountedSlots(settings, hostChoice);
        JobRequest job = new JobBuilder(files, hostChoice, settings).build(programs);
        for (JobRequest.Program program : job.programs()) {
            foreign.checkForRanks(program.variables());
        }
        return new Command.Run(
                job,
                access(settings),
                settings.isOn(Option.SHOW),
                cold,
                hostChoice.chosePoolHosts(),
                keep(settings),
                ignored.warning());
    }

    /**
     * Open MPI gives a host without a count a slot for each core, and jrun gives it one. There, Open MPI's ban on
     * sharing slots would refuse jobs that its own launcher runs.
     */
    private Settings withoutBanOnUncountedSlots(Settings settings, HostChoice hostChoice) {
        List<Setting> sharing = settings.all(Option.OVERSUBSCRIBE);
        if (sharing.isEmpty()
                || sharing.getLast().isOn()
                || !sharing.getLast().source().isOtherLaunchers()
                || settings.isOn(Option.PPN)) {
            return settings;
        }
        HostList hosts = hostChoice.preview(settings);
        if (hosts.slots().size() > hosts.hosts().size()) {
            return settings;
        }
        ignored.add(sharing.getLast().place(), "the hosts have no slot counts; give some, or use --no-oversubscribe");
        return settings.without(sharing.getLast());
    }

    private static UsageException noProgram(List<Setting> typed) {
        // An option that lacks its value takes the program for it.
        Setting last = typed.isEmpty() ? null : typed.getLast();
        boolean tookProgram =
                last != null && last.place().startsWith("-") && last.text().contains("/");
        return new UsageException("no program to run"
                + (last != null && tookProgram
                        ? " after " + last.place() + ", whose value is " + quote(last.text())
                        : "")
                + "; try 'jrun -np 4 jrun-hello', or see jrun --help");
    }

    private static void refuseTypedProgram(Setting file, List<Segment> typed) {
        if (!typed.isEmpty()) {
            throw new UsageException("programs are given both in " + file.text() + " and as "
                    + quote(typed.getFirst().command().getFirst()) + "; keep one");
        }
    }

    private static @Nullable Duration keep(Settings settings) {
        if (settings.wins(Option.KEEP, Option.COLD)) {
            return settings.time(Option.KEEP, settings.time(Option.IDLE, IDLE));
        }
        Setting idle = settings.get(Option.IDLE);
        if (idle != null && idle.source().isTyped()) {
            throw new UsageException(idle.place() + " is for agents that stay up; add --keep, or use 'jrun up'");
        }
        return null;
    }

    private Command subcommand(Subcommand subcommand, List<String> line) {
        var words = new ArrayDeque<>(line);
        var typed = new ArrayList<Setting>();
        var operands = new ArrayList<String>();
        while (!words.isEmpty()) {
            if (words.element().equals("--")) {
                words.remove();
                operands.addAll(words);
                words.clear();
            } else if (OptionReader.isOption(words.element())) {
                typed.add(OptionReader.read(words, subcommand));
            } else {
                operands.add(words.remove());
            }
        }
        Command information = information(Settings.NONE.with(typed), subcommand);
        if (information != null) {
            return information;
        }
        if (subcommand == Subcommand.DOWN) {
            refuseExtra(operands, 0, subcommand);
            return new Command.Down(); // It must work even when the configuration is broken.
        }
        Settings settings = Defaults.read(files, systemFile).with(typed);
        if (subcommand == Subcommand.STATUS) {
            refuseExtra(operands, 1, subcommand);
            return new Command.Status(
                    operands.isEmpty() ? null : operands.getFirst(),
                    settings.isOn(Option.WATCH),
                    settings.isOn(Option.KVS),
                    settings.isOn(Option.STACKS),
                    settings.isOn(Option.JSON));
        }
        return onHosts(subcommand, settings.with(foreign.read(List.of())), operands, line.contains("--"));
    }

    private Command onHosts(Subcommand subcommand, Settings settings, List<String> operands, boolean endsInProgram) {
        boolean hostsTyped = settings.all(Option.HOSTFILE, Option.HOSTS).stream()
                .anyMatch(setting -> setting.source().isTyped());
        boolean hasProgram = subcommand == Subcommand.DOCTOR
                && !operands.isEmpty()
                && (hostsTyped || endsInProgram || isProgram(operands.getLast()));
        String program = hasProgram ? operands.removeLast() : null;
        refuseExtra(operands, hostsTyped ? 0 : operands.size(), subcommand);
        var named = new ArrayList<Setting>();
        for (String operand : operands) {
            named.add(new Setting(Option.HOSTS, operand, Source.COMMAND_LINE, Scanner.POSITIONAL));
        }
        HostList hosts = new HostChoice(files, poolHosts, ignored).choose(settings.with(named));
        if (subcommand == Subcommand.DOCTOR) {
            return new Command.Doctor(
                    hosts.hosts(),
                    access(settings),
                    program,
                    settings.isOn(Option.QUIET),
                    settings.isOn(Option.JSON),
                    ignored.warning());
        }
        List<Host> slots = hosts.slots().stream().map(Slot::host).toList();
        return new Command.Up(
                hosts.hosts(), access(settings), settings.time(Option.IDLE, IDLE), slots, ignored.warning());
    }

    /** For doctor, whose hosts need no program after them, a name that is both is the host. */
    private boolean isProgram(String word) {
        return new HostOrProgram(files, knownNames, Settings.NONE).isProgram(word) && !knownNames.contains(word);
    }

    private static void refuseExtra(List<String> operands, int most, Subcommand subcommand) {
        if (operands.size() > most) {
            throw new UsageException(
                    "unexpected " + quote(operands.get(most)) + "; the usage is " + Help.usage(subcommand));
        }
    }

    private static @Nullable Command information(Settings typed, Subcommand subcommand) {
        if (typed.isOn(Option.HELP_ALL)) {
            return new Command.Print(Help.ofEverything());
        }
        if (typed.isOn(Option.HELP)) {
            return new Command.Print(Help.of(subcommand));
        }
        return typed.isOn(Option.VERSION) ? new Command.Print(Version.TEXT) : null;
    }

    private static BootstrapOptions access(Settings settings) {
        Setting chosen = settings.get(Option.LAUNCHER);
        BootstrapOptions.Launcher launcher =
                chosen == null ? BootstrapOptions.Launcher.AUTO : chosen.choice(BootstrapOptions.Launcher.values());
        // Only the system's ssh can honour these two, so either one chooses it.
        boolean tuned = settings.isOn(Option.SSH_COMMAND) || settings.isOn(Option.SSH_OPTION);
        if (tuned
                && (launcher == BootstrapOptions.Launcher.AUTO
                        || launcher == BootstrapOptions.Launcher.SSH
                        || settings.wins(Option.SSH_COMMAND, Option.LAUNCHER)
                        || settings.wins(Option.SSH_OPTION, Option.LAUNCHER))) {
            launcher = BootstrapOptions.Launcher.SSH;
        }
        // ssh keeps the first value that it is given for an option, so the strongest source goes first.
        List<Setting> given = settings.all(Option.SSH_OPTION);
        given.sort((a, b) -> b.source().compareTo(a.source()));
        var sshOptions = new ArrayList<String>();
        given.forEach(setting -> sshOptions.add(setting.text()));
        String sshCommand = settings.text(Option.SSH_COMMAND);
        Setting ports = settings.get(Option.PORT);
        return new BootstrapOptions(
                launcher,
                sshCommand == null ? List.of() : ShellWords.split(sshCommand),
                sshOptions,
                settings.text(Option.SG),
                settings.text(Option.IFACE),
                ports == null ? 0 : ports.firstPort(),
                ports == null ? 0 : ports.lastPort(),
                settings.time(Option.CONNECT_TIMEOUT, CONNECT_TIMEOUT),
                settings.time(Option.LOST_TIMEOUT, BootstrapOptions.LOST_TIMEOUT),
                settings.wins(Option.FASTSSH, Option.FANOUT)
                        ? FASTSSH_FANOUT
                        : settings.number(Option.FANOUT, BootstrapOptions.FANOUT),
                settings.isOn(Option.VERBOSE));
    }
}
