package jrun.launcher.config;

import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jrun.bootstrap.caller.CallerFiles;
import jrun.bootstrap.scheduler.Scheduler;
import jrun.launcher.config.Setting.Source;
import jrun.model.text.Text;
import jrun.model.text.UsageException;

/**
 * Turns the variables that steer other launchers into settings, and notes those that have no effect. A bad value is no
 * error: module files and schedulers set these variables, for a launcher that may understand them.
 */
public final class ForeignVariables {
    /** A first sieve, so that a launch with none of these loads no table. */
    private static final List<String> PREFIXES =
            List.of("OMPI_MCA_", "PRTE_MCA_", "HYDRA_", "I_MPI_", "MPIEXEC_", "MPIR_", "MPICH_", "MV2_", "MVP_");

    /** Each of these wins over other variables for its option. The rest take their turn by name. */
    private static final List<String> PREFERRED = List.of(
            "HYDRA_HOST_FILE", "MPIEXEC_TIMEOUT", "MPIEXEC_PORT_RANGE", "MV2_MPIRUN_TIMEOUT", "MV2_UNIVERSE_SIZE");

    private final CallerFiles files;
    private final Map<String, String> environment;
    private final IgnoredVariables ignored;

    /** The variables that have been dealt with, and their values. */
    private final Map<String, String> seen = new LinkedHashMap<>();

    private final Map<Option, Setting> obeyed = new LinkedHashMap<>();

    public ForeignVariables(CallerFiles files, IgnoredVariables ignored) {
        this.files = files;
        this.environment = files.caller().environment();
        this.ignored = ignored;
    }

    /** Reads the caller's variables, and the job's {@code --mca} options, which replace those of the same name. */
    public List<Setting> read(List<Setting> mcaOptions) {
        for (Setting option : mcaOptions.reversed()) {
            String name = option.text().substring(0, option.text().indexOf('='));
            String value = option.text().substring(name.length() + 1);
            take(McaParameters.OPEN_MPI + name, value, Source.MCA_OPTION, "--mca " + name);
        }
        var found = new TreeMap<String, String>();
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (OtherLaunchers.startsWithAny(variable.getKey(), PREFIXES)) {
                found.put(variable.getKey(), variable.getValue());
            }
        }
        var names = new ArrayList<>(PREFERRED);
        names.addAll(found.keySet());
        for (String name : names) {
            if (found.containsKey(name)) {
                take(name, found.get(name), Source.OTHER_LAUNCHERS_VARIABLE, name);
            }
        }
        return List.copyOf(obeyed.values());
    }

    /** Notes what {@code -genv}, {@code -x} and their kin set for the ranks, where only a launcher would read it. */
    public void checkForRanks(Map<String, String> variables) {
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String name = variable.getKey();
            if (!OtherLaunchers.startsWithAny(name, PREFIXES)
                    || variable.getValue().equals(seen.get(name))
                    || HydraVariables.isLibrarysPortRange(name)) {
                continue;
            }
            Meaning meaning = meaning(name, variable.getValue());
            if (meaning instanceof Meaning.NoEffect none) {
                ignored.add(name, none.advice());
            } else if (meaning instanceof Meaning.Options options && !isDefault(options.values())) {
                ignored.add(name, "it is set only for the ranks; " + use(options));
            }
        }
    }

    /** Whether jrun can do nothing about {@code --mca NAME VALUE}, leaving aside what only version 4 does. */
    public static boolean hasNoEffect(String parameter, String value) {
        return McaParameters.meaning(McaParameters.PRRTE + parameter, value) instanceof Meaning.NoEffect;
    }

    private Meaning meaning(String name, String value) {
        if (value.isBlank()) {
            return Meaning.NOTHING;
        }
        return isMca(name)
                ? McaParameters.meaning(name, value.strip())
                : HydraVariables.meaning(name, value.strip(), environment);
    }

    private void take(String name, String value, Source source, String place) {
        if (seen.putIfAbsent(name, value) != null) {
            return;
        }
        Meaning meaning = meaning(name, value);
        if (meaning instanceof Meaning.NoEffect none) {
            ignored.add(place, none.advice());
        } else if (meaning instanceof Meaning.Options options) {
            try {
                for (Setting setting : settings(name, options, source, place)) {
                    obeyed.putIfAbsent(subject(setting.option()), setting);
                }
            } catch (UsageException cannot) {
                if (!HydraVariables.isLibrarysPortRange(name)) {
                    ignored.add(place, String.valueOf(cannot.getMessage()));
                }
            }
        }
    }

    /** All of a variable's settings, or an exception that says why jrun cannot take one of them. */
    private List<Setting> settings(String name, Meaning.Options options, Source source, String place) {
        if (name.equals("I_MPI_PERHOST") && schedulerPlacesIntelsRanks()) {
            throw new UsageException("the scheduler's slots come first, as in Intel MPI; use -ppn");
        }
        var settings = new ArrayList<Setting>();
        for (Map.Entry<Option, String> entry : options.values().entrySet()) {
            Option option = entry.getKey();
            String text = OtherLaunchers.translate(option, entry.getValue());
            if (!option.value.accepts(text)) {
                throw new UsageException(
                        option.spelling() + " takes " + option.value.expected + ", not " + Text.quote(text));
            }
            if (option == Option.IFACE && !isInterface(text)) {
                throw new UsageException("this host has no interface " + text + "; use --iface");
            }
            Setting rival = obeyed.get(subject(option));
            if (rival != null && (rival.option() != option || !rival.text().equals(text))) {
                throw new UsageException(
                        rival.place() + " sets " + rival.option().spelling() + " already");
            }
            boolean isDefaultHosts = subject(option) == Option.HOSTFILE && isMca(name);
            settings.add(new Setting(option, text, isDefaultHosts ? Source.OPEN_MPI_DEFAULT_HOSTS : source, place));
        }
        return settings;
    }

    private boolean schedulerPlacesIntelsRanks() {
        return !Meaning.isOff(environment.getOrDefault("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", ""))
                && Scheduler.allocatedHosts(files) != null;
    }

    private static boolean isMca(String name) {
        return name.startsWith(McaParameters.OPEN_MPI) || name.startsWith(McaParameters.PRRTE);
    }

    /** A hostfile and a host list answer the same question, so only one of them is obeyed. */
    private static Option subject(Option option) {
        return option == Option.HOSTS ? Option.HOSTFILE : option;
    }

    private static boolean isInterface(String name) {
        try {
            NetworkInterface found = NetworkInterface.getByName(name);
            return found != null && found.isUp() && found.getInetAddresses().hasMoreElements();
        } catch (SocketException unreadable) {
            return false;
        }
    }

    private static boolean isDefault(Map<Option, String> values) {
        return Map.of(Option.BIND_TO, "none", Option.MAP_BY, "slot", Option.OVERSUBSCRIBE, "true")
                .entrySet()
                .containsAll(values.entrySet());
    }

    private static String use(Meaning.Options options) {
        var spellings = new ArrayList<String>();
        for (Option option : options.values().keySet()) {
            spellings.add(option.spelling());
        }
        return "use " + String.join(" and ", spellings);
    }
}
