package jrun.launcher.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Options' values from all sources (files, variables, the command line), and the rules of precedence among them. */
public final class Settings {
    public static final Settings NONE = new Settings(List.of());

    private final List<Setting> weakestFirst;

    private Settings(List<Setting> weakestFirst) {
        this.weakestFirst = weakestFirst;
    }

    public Settings with(List<Setting> more) {
        var merged = new ArrayList<>(weakestFirst);
        merged.addAll(more);
        merged.sort((a, b) -> a.source().compareTo(b.source()));
        return new Settings(merged);
    }

    /** Leaves out everything that the variable or option behind this setting has given. */
    public Settings without(Setting unwanted) {
        var kept = new ArrayList<>(weakestFirst);
        kept.removeIf(setting ->
                setting.source() == unwanted.source() && setting.place().equals(unwanted.place()));
        return new Settings(kept);
    }

    /** Every value of these options, with the one that wins last. */
    public List<Setting> all(Option... options) {
        List<Option> wanted = List.of(options);
        var found = new ArrayList<>(weakestFirst);
        found.removeIf(setting -> !wanted.contains(setting.option()));
        return found;
    }

    /** The values from the strongest source that has any. */
    public List<Setting> strongest(Option option) {
        List<Setting> found = all(option);
        if (!found.isEmpty()) {
            Setting.Source source = found.getLast().source();
            found.removeIf(setting -> setting.source() != source);
        }
        return found;
    }

    /** The value that wins, or null if there is none or it turns a flag off. */
    public @Nullable Setting get(Option option) {
        List<Setting> found = strongest(option);
        if (found.isEmpty()) {
            return null;
        }
        Setting last = found.getLast();
        for (Setting other : found) {
            if (!option.isRepeatable() && !other.text().equals(last.text())) {
                throw new UsageException(other.place() + " is given twice, with different values; keep one");
            }
        }
        return last.isOn() ? last : null;
    }

    /** The strongest of options that exclude each other. Two from one source are an error. */
    public @Nullable Setting oneOf(Option... options) {
        var given = new ArrayList<Setting>();
        for (Option option : options) {
            Setting setting = get(option);
            if (setting != null) {
                given.add(setting);
            }
        }
        given.sort((a, b) -> b.source().compareTo(a.source()));
        if (given.size() > 1 && given.get(0).source() == given.get(1).source()) {
            throw conflict(given.get(0), given.get(1));
        }
        return given.isEmpty() ? null : given.getFirst();
    }

    /** Whether {@code option} is on and wins over its rivals. */
    public boolean wins(Option option, Option... rivals) {
        boolean wins = isOn(option);
        for (Option rival : rivals) {
            Setting winner = oneOf(option, rival);
            wins &= winner != null && winner.option() == option;
        }
        return wins;
    }

    public static UsageException conflict(Setting one, Setting other) {
        return new UsageException(shown(one) + " and " + shown(other) + " cannot be used together; keep one");
    }

    private static String shown(Setting setting) {
        return setting.place() + (setting.text().equals("true") ? "" : " " + setting.text());
    }

    public boolean isOn(Option option) {
        return get(option) != null;
    }

    public @Nullable String text(Option option) {
        Setting setting = get(option);
        return setting == null ? null : setting.text();
    }

    public int number(Option option, int otherwise) {
        Setting setting = get(option);
        return setting == null ? otherwise : setting.number();
    }

    public Duration time(Option option, Duration otherwise) {
        Setting setting = get(option);
        Duration time = setting == null ? null : setting.time();
        return time == null ? otherwise : time;
    }

    /** A time limit, or null for none, which zero also means. */
    public @Nullable Duration limit(Option option) {
        Duration time = time(option, Duration.ZERO);
        return time.isZero() ? null : time;
    }
}
