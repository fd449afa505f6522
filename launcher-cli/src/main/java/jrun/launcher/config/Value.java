package jrun.launcher.config;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import org.jspecify.annotations.Nullable;

/** The kinds of value that options take: how each is shown, and what text it accepts. */
public enum Value {
    FLAG("", "true or false"),
    COUNT("N", "a whole number from 1 to the limit of " + Limits.RANKS),
    FANOUT("N", "a whole number from 2 up, or 0 for no relays"),
    RANK("RANK", "the number of a rank"),
    READER("RANK|all|none", "the number of a rank, all or none"),
    UNIVERSE("N|system|infinite", "a whole number, system or infinite"),
    TIME("TIME", "a time above zero, such as 90, 30s, 10m or 2h"),
    DELAY("TIME", "a time such as 0, 500ms or 10s"),
    LIMIT("TIME", "a time such as 90, 30s, 10m or 2h, or none"),
    OPTIONAL_TIME("TIME", "a time above zero, such as 30s, 10m or 2h"),
    PORTS("PORT[-PORT]", "a port from 1 to 65535, or a range such as 50000-50100"),
    FILE("FILE", "a file name"),
    DIRECTORY("DIR", "a directory"),
    HOSTS("LIST", "hosts, as in a,b:4,node[01-16]"),
    NAMES("NAME,...", "the names of variables, separated by commas"),
    PAIR("NAME VALUE", "a name and a value"),
    VARIABLE("NAME[=VALUE]", "NAME or NAME=VALUE"),
    COMMAND("COMMAND", "a command"),
    SSH_OPTION("KEY=VALUE", "an option of ssh, such as ProxyJump=gateway"),
    GROUP("GROUP", "the name of a group"),
    INTERFACE("NAME", "a network interface or an address"),
    STDOUT("auto|terminal|pipe", "auto, terminal or pipe"),
    MAPPING("slot|node", "slot or node"),
    BINDING("none|core|socket|numa", "none, core, socket or numa"),
    LAUNCHER("auto|sshj|ssh|srun|local", "auto, sshj, ssh, srun or local"),
    PMI("auto|pmi1|pmi2|pmix", "auto, pmi1, pmi2 or pmix");

    private static final int HIGHEST_PORT = 65_535;
    private static final double LONGEST_MILLIS = 3650 * 86_400_000.0;

    public final String label;
    public final String expected;

    Value(String label, String expected) {
        this.label = label;
        this.expected = expected;
    }

    /** The fixed words among the accepted values. */
    public List<String> choices() {
        return List.of(label.split("\\|", -1)).stream()
                .filter(choice -> !choice.isEmpty() && Character.isLowerCase(choice.charAt(0)))
                .toList();
    }

    public boolean accepts(String text) {
        long number = Text.number(text);
        return switch (this) {
            case FLAG -> truth(text) != null;
            case COUNT -> number >= 1 && number <= Limits.RANKS;
            case FANOUT -> number == 0 || (number >= 2 && number <= Integer.MAX_VALUE);
            case RANK, READER -> (number >= 0 && number < Limits.RANKS) || isChoice(text);
            case UNIVERSE -> (number >= 1 && number <= Integer.MAX_VALUE) || isChoice(text);
            case TIME -> Objects.requireNonNullElse(time(text), Duration.ZERO).isPositive();
            case DELAY -> time(text) != null;
            case LIMIT -> time(text) != null || text.equals("none");
            case OPTIONAL_TIME -> TIME.accepts(text) || FLAG.accepts(text);
            case PORTS -> port(text, false) >= 1 && port(text, false) <= port(text, true);
            case NAMES -> !text.contains("=") && !text.contains("/") && !text.startsWith("-");
            case PAIR -> text.indexOf('=') > 0;
            case VARIABLE -> !text.isEmpty() && !text.startsWith("=") && !text.split("=", 2)[0].contains("/");
            case SSH_OPTION -> !text.startsWith("-") && (text.indexOf('=') > 0 || text.indexOf(' ') > 0);
            case GROUP, INTERFACE -> Text.isName(text, "._-:%") && !text.startsWith("-");
            case FILE, DIRECTORY, HOSTS, COMMAND -> !text.isBlank();
            case STDOUT, MAPPING, BINDING, LAUNCHER, PMI -> isChoice(text);
        };
    }

    private boolean isChoice(String text) {
        return choices().contains(text.toLowerCase(Locale.ROOT));
    }

    static @Nullable Boolean truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> Boolean.TRUE;
            case "false", "no", "off", "0" -> Boolean.FALSE;
            default -> null;
        };
    }

    /** Reads {@code 90}, {@code 1.5m}, {@code 1h30m} or {@code 1:30:00}; null if the text is none of these. */
    static @Nullable Duration time(String text) {
        // Schedulers disagree on what 10:00 means, but not on 1:00:00.
        String[] clock = text.split(":", -1);
        if (clock.length == 3 && Text.number(String.join("", clock)) >= 0) {
            return time(clock[0] + "h" + clock[1] + "m" + clock[2] + "s");
        }
        double millis = 0;
        int at = 0;
        do {
            int start = at;
            while (at < text.length() && (Text.isDigit(text.charAt(at)) || text.charAt(at) == '.')) {
                at++;
            }
            String amount = text.substring(start, at);
            while (at < text.length() && !Text.isDigit(text.charAt(at))) {
                at++;
            }
            String unit = text.substring(start + amount.length(), at).strip();
            boolean isNumber =
                    Text.number(amount.replace(".", "")) >= 0 && amount.indexOf('.') == amount.lastIndexOf('.');
            // A bare number is seconds, but the 30 of 1h30 could as well be minutes.
            long scale = millisIn(unit.isEmpty() && amount.equals(text) ? "s" : unit);
            if (!isNumber || scale == 0) {
                return null;
            }
            millis += Double.parseDouble(amount) * scale;
        } while (at < text.length());
        return millis > LONGEST_MILLIS ? null : Duration.ofMillis(millis > 0 ? Math.max(1, Math.round(millis)) : 0);
    }

    private static long millisIn(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec" -> 1000;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            case "d" -> 86_400_000;
            default -> 0;
        };
    }

    /** One end of {@code 5000}, {@code 5000-5100} or Hydra's {@code 5000:5100}; -1 if it is no port. */
    static int port(String text, boolean last) {
        String[] ends = text.replace(':', '-').split("-", -1);
        long port = ends.length > 2 ? -1 : Text.number(ends[last ? ends.length - 1 : 0]);
        return port > HIGHEST_PORT ? -1 : (int) port;
    }
}
