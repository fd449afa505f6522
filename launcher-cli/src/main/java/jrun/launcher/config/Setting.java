package jrun.launcher.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * One checked value of an option.
 *
 * @param text a pair is held as {@code NAME=VALUE}
 * @param place how a message names it: {@code -np}, {@code JRUN_NP}, {@code job.yaml:3: np}
 * @param hostVariables for a host in a YAML file, the variables of its ranks
 */
public record Setting(Option option, String text, Source source, String place, Map<String, String> hostVariables) {
    /** Where a value comes from. A later one wins. */
    public enum Source {
        SYSTEM_FILE,
        USER_FILE,
        /** Open MPI's default hostfile or host list. Like the files, it yields to a scheduler's allocation. */
        OPEN_MPI_DEFAULT_HOSTS,
        OTHER_LAUNCHERS_VARIABLE,
        VARIABLE,
        JOB_FILE,
        JOB_FILE_PROGRAM,
        /** An option spelled as a parameter of Open MPI's launcher, with {@code --mca}. */
        MCA_OPTION,
        COMMAND_LINE,
        COMMAND_LINE_PROGRAM;

        public boolean beats(Source other) {
            return compareTo(other) > 0;
        }

        public boolean isOtherLaunchers() {
            return this == OPEN_MPI_DEFAULT_HOSTS || this == OTHER_LAUNCHERS_VARIABLE || this == MCA_OPTION;
        }

        public boolean isTyped() {
            return beats(JOB_FILE_PROGRAM);
        }
    }

    public Setting {
        text = OtherLaunchers.translate(option, text);
        if (!option.value.accepts(text) || text.indexOf('\0') >= 0) {
            throw new UsageException(place + " takes " + option.value.expected + ", not " + Text.quote(text)
                    + OtherLaunchers.adviceOnValue(option, text));
        }
    }

    public Setting(Option option, String text, Source source, String place) {
        this(option, text, source, place, Map.of());
    }

    /** False only for a flag that is turned off. */
    public boolean isOn() {
        boolean isSwitch = option.value == Value.FLAG || option.value == Value.OPTIONAL_TIME;
        return !isSwitch || !Boolean.FALSE.equals(Value.truth(text));
    }

    public int number() {
        return Integer.parseInt(text);
    }

    public boolean is(String choice) {
        return text.equalsIgnoreCase(choice);
    }

    public <E extends Enum<E>> E choice(E[] constants) {
        for (E constant : constants) {
            if (constant.name().equals(text.toUpperCase(Locale.ROOT))) {
                return constant;
            }
        }
        throw new IllegalStateException(option + " accepts " + text + ", which has no constant");
    }

    /** Null for {@code none}, and for an optional time that is left out. */
    public @Nullable Duration time() {
        return Value.time(text);
    }

    public int firstPort() {
        return Value.port(text, false);
    }

    public int lastPort() {
        return Value.port(text, true);
    }
}
