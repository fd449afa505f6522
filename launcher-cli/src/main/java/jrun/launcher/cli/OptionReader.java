package jrun.launcher.cli;

import static jrun.model.text.Text.quote;

import java.util.ArrayList;
import java.util.Deque;
import jrun.launcher.config.Option;
import jrun.launcher.config.OtherLaunchers;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Setting.Source;
import jrun.launcher.config.Spelling;
import jrun.launcher.config.Subcommand;
import jrun.launcher.config.Value;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Reads one option and its value from the front of the remaining arguments. */
final class OptionReader {
    /** Word processors and web pages put these in place of a typed dash. */
    private static final String TYPOGRAPHIC_DASHES = "\u2010\u2011\u2013\u2014\u2212";

    private OptionReader() {}

    static boolean isOption(String word) {
        return word.length() > 1 && (word.charAt(0) == '-' || TYPOGRAPHIC_DASHES.indexOf(word.charAt(0)) >= 0);
    }

    static Setting read(Deque<String> words, Subcommand subcommand) {
        String word = words.remove();
        if (word.charAt(0) != '-') {
            throw new UsageException(quote(word) + " starts with a typographic dash; type it as -" + word.substring(1));
        }
        int equals = word.indexOf('=');
        String spelling = equals < 0 ? word : word.substring(0, equals);
        String attached = equals < 0 ? null : word.substring(equals + 1);
        String name = Option.withoutDashes(spelling);
        Option option = Option.named(name);
        if (option == null && name.startsWith("no") && attached == null) {
            Option negated = Option.named(name.substring(name.startsWith("no-") ? 3 : 2));
            option = negated != null && negated.isNegatable() && name.length() > "no-".length() ? negated : null;
            attached = "false";
        }
        if (option == null) {
            throw unknown(spelling, subcommand);
        }
        if (!option.appliesTo(subcommand)) {
            throw misplaced(spelling, option, subcommand);
        }
        return new Setting(option, value(option, spelling, attached, words), Source.COMMAND_LINE, spelling);
    }

    private static String value(Option option, String spelling, @Nullable String attached, Deque<String> words) {
        if (option.value == Value.OPTIONAL_TIME
                && attached == null
                && Value.TIME.accepts(words.isEmpty() ? "" : words.element())) {
            return words.remove();
        }
        if (option.value == Value.FLAG || option.value == Value.OPTIONAL_TIME) {
            return attached == null ? "true" : attached;
        }
        String first = attached == null ? words.poll() : attached;
        // An option in place of the value means that the value is missing, as when $N is empty in -np $N -f hosts.
        if (first == null
                || (attached == null && isOption(first) && Option.named(Option.withoutDashes(first)) != null)) {
            throw new UsageException(spelling + " needs " + option.value.expected);
        }
        if (option.value != Value.PAIR || first.contains("=")) {
            return first;
        }
        if (words.isEmpty()) {
            throw new UsageException(spelling + " needs a value after " + quote(first));
        }
        return first + "=" + words.remove();
    }

    private static UsageException unknown(String spelling, Subcommand subcommand) {
        String name = Option.withoutDashes(spelling);
        String advice = OtherLaunchers.adviceOnFlag(name);
        if (advice != null) {
            return new UsageException(spelling + " is not supported" + (advice.isEmpty() ? "" : "; " + advice));
        }
        var spellings = new ArrayList<String>();
        for (Option option : Option.values()) {
            if (option.appliesTo(subcommand)) {
                spellings.addAll(option.spellings);
            }
        }
        String suggestion = Spelling.suggest(spelling, spellings);
        for (String known : spellings) {
            if (spelling.startsWith(known) && Text.number(spelling.substring(known.length())) >= 0) {
                suggestion = "; did you mean " + known + " " + spelling.substring(known.length()) + "?";
            }
        }
        return new UsageException("unknown option " + quote(spelling)
                + (suggestion.isEmpty() ? "; see " + subcommand.command() + " --help" : suggestion));
    }

    private static UsageException misplaced(String spelling, Option option, Subcommand subcommand) {
        var homes = new ArrayList<String>();
        for (Subcommand other : Subcommand.values()) {
            if (option.appliesTo(other)) {
                homes.add(describe(other));
            }
        }
        return new UsageException(
                spelling + " is for " + String.join(" and ", homes) + ", not for " + describe(subcommand));
    }

    private static String describe(Subcommand subcommand) {
        return subcommand == Subcommand.RUN ? "running a job" : "'" + subcommand.command() + "'";
    }
}
