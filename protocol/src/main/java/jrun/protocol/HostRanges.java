package jrun.protocol;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.IntFunction;

/** Shortens lists of hosts and ranks for reports, in the notation that hostfiles accept. */
public final class HostRanges {
    private static final int MOST_DIGITS = 9;

    private HostRanges() {}

    /** Gives {@code node[3-7],login1}: each name once, and families of names in the order of first mention. */
    public static String fold(Collection<String> names) {
        var parsed = new ArrayList<Name>();
        var padded = new HashSet<String>();
        for (String text : new LinkedHashSet<>(names)) {
            Name name = Name.of(text);
            parsed.add(name);
            if (name.digits().length() > 1 && name.digits().charAt(0) == '0') {
                padded.add(name.family(name.digits().length()));
            }
        }
        Map<String, List<Name>> families = new LinkedHashMap<>();
        for (Name name : parsed) {
            families.computeIfAbsent(name.family(name.width(padded)), _ -> new ArrayList<>())
                    .add(name);
        }
        var folded = new StringJoiner(",");
        for (List<Name> family : families.values()) {
            Name first = family.getFirst();
            String middle = family.size() == 1 ? first.digits() : bracket(family, first.width(padded));
            folded.add(first.prefix() + middle + first.suffix());
        }
        return folded.toString();
    }

    /** Gives {@code 0-3,7}. */
    public static String numbers(Collection<Integer> numbers) {
        return runs(numbers, Integer::toString);
    }

    /** {@code rank 2}, or {@code ranks 0-3,7}. */
    public static String ranks(Collection<Integer> ranks) {
        return (ranks.size() == 1 ? "rank " : "ranks ") + numbers(ranks);
    }

    /** Writes a number with leading zeros up to a width. */
    public static String pad(long number, int width) {
        String digits = Long.toString(number);
        return "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    private static String bracket(List<Name> family, int width) {
        var numbers = new ArrayList<Integer>();
        for (Name name : family) {
            numbers.add(Integer.parseInt(name.digits()));
        }
        return "[" + runs(numbers, number -> pad(number, width)) + "]";
    }

    private static String runs(Collection<Integer> numbers, IntFunction<String> write) {
        var sorted = new ArrayList<>(new TreeSet<>(numbers));
        var runs = new StringJoiner(",");
        int start = 0;
        for (int i = 0; i < sorted.size(); i++) {
            int last = sorted.get(i);
            if (i + 1 == sorted.size() || sorted.get(i + 1) != last + 1) {
                runs.add(i == start ? write.apply(last) : write.apply(sorted.get(start)) + "-" + write.apply(last));
                start = i + 1;
            }
        }
        return runs.toString();
    }

    /** A name split around the number that tells it from its siblings; {@code digits} is empty if it has none. */
    private record Name(String prefix, String digits, String suffix) {
        static Name of(String text) {
            // In node3.ib0.example the 3 counts the nodes, but in an IPv4 address the last number does.
            int dot = text.indexOf('.');
            int end = dot > 0 && !isDigit(text.charAt(0)) ? dot : text.length();
            while (end > 0 && !isDigit(text.charAt(end - 1))) {
                end--;
            }
            int start = end;
            while (start > 0 && isDigit(text.charAt(start - 1))) {
                start--;
            }
            return start == end || end - start > MOST_DIGITS || text.indexOf(':') >= 0
                    ? new Name(text, "", "")
                    : new Name(text.substring(0, start), text.substring(start, end), text.substring(end));
        }

        /** node10 goes with node09 if there is one, and otherwise with node9. */
        int width(Set<String> paddedFamilies) {
            return digits.isEmpty() || paddedFamilies.contains(family(digits.length())) ? digits.length() : 1;
        }

        String family(int width) {
            return prefix + '[' + width + ']' + suffix;
        }

        private static boolean isDigit(char c) {
            return c >= '0' && c <= '9';
        }
    }
}
