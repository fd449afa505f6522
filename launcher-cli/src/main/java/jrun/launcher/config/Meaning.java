package jrun.launcher.config;

import java.util.Locale;
import java.util.Map;

/** How jrun treats an environment variable that is meant for another launcher. */
sealed interface Meaning {
    Meaning NOTHING = new Nothing();

    /** It is not a launcher's, or the library reads it in the ranks, or it asks for what jrun does anyway. */
    record Nothing() implements Meaning {}

    /** It stands for these options. The values are not checked yet. */
    record Options(Map<Option, String> values) implements Meaning {}

    /** jrun cannot do it. The advice may be empty. */
    record NoEffect(String advice) implements Meaning {}

    static Meaning of(Option option, String text) {
        return new Options(Map.of(option, text));
    }

    static Meaning noEffectUnless(boolean harmless, String advice) {
        return harmless ? NOTHING : new NoEffect(advice);
    }

    /** Whether a value is one of the words that the launchers have for a switch that is off. */
    static boolean isOff(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "0", "no", "n", "off", "false", "f", "disable", "disabled" -> true;
            default -> false;
        };
    }

    /** Whether a value names a scheduler whose allocation jrun finds by itself. */
    static boolean isScheduler(String value) {
        return switch (value) {
            case "slurm", "pbs", "tm", "lsf", "sge", "gridengine" -> true;
            default -> false;
        };
    }

    /** Whether a remote shell is plain ssh, also as the first choice of Open MPI's {@code ssh : rsh}. */
    static boolean isSsh(String value) {
        String first = value.substring(0, (value + ":").indexOf(':')).strip();
        return first.equals("ssh") || first.equals("/usr/bin/ssh");
    }
}
