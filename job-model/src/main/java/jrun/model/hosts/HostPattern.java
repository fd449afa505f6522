package jrun.model.hosts;

import static jrun.model.text.Text.quote;

import java.util.ArrayList;
import java.util.List;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import jrun.protocol.HostRanges;

/** Names with ranges, as Slurm and pdsh write them: {@code node[01-16,20]}, {@code r[1-2]n[1-4]}. */
public final class HostPattern {
    private HostPattern() {}

    /** Splits a list at the commas that are outside brackets, and drops empty items. */
    public static List<String> split(String list) {
        var items = new ArrayList<String>();
        boolean inRange = false;
        int start = 0;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            inRange = i < list.length() && (c == '[' || (inRange && c != ']'));
            if (c == ',' && !inRange) {
                String item = list.substring(start, i).strip();
                if (!item.isEmpty()) {
                    items.add(item);
                }
                start = i + 1;
            }
        }
        return items;
    }

    /** The names in order, with the last range counting fastest. */
    static List<String> expand(String pattern) {
        List<String> names = List.of("");
        int at = 0;
        for (int open = pattern.indexOf('['); open >= 0; open = pattern.indexOf('[', at)) {
            int close = pattern.indexOf(']', open);
            if (close < 0) {
                throw new UsageException(quote(pattern) + " lacks a closing ]; write a range as node[01-16,20]");
            }
            names = join(names, pattern.substring(at, open), numbers(pattern, open + 1, close), pattern);
            at = close + 1;
        }
        return join(names, pattern.substring(at), List.of(""), pattern);
    }

    private static List<String> join(List<String> heads, String middle, List<String> tails, String pattern) {
        checkCount((long) heads.size() * tails.size(), pattern);
        var names = new ArrayList<String>();
        for (String head : heads) {
            for (String tail : tails) {
                String name = head + middle + tail;
                if (name.length() > Limits.HOST_NAME_LENGTH) {
                    throw new UsageException(quote(pattern) + " is longer than the limit of " + Limits.HOST_NAME_LENGTH
                            + " characters for a host name");
                }
                names.add(name);
            }
        }
        return names;
    }

    private static List<String> numbers(String pattern, int from, int to) {
        var numbers = new ArrayList<String>();
        for (String run : pattern.substring(from, to).split(",", -1)) {
            int dash = run.indexOf('-');
            String low = dash < 0 ? run : run.substring(0, dash);
            long first = Text.number(low);
            long last = Text.number(run.substring(dash + 1));
            if (first < 0 || last < first || last > Integer.MAX_VALUE || low.length() > Limits.HOST_NAME_LENGTH) {
                throw new UsageException(quote(run) + " in " + quote(pattern)
                        + " is not a number or a rising range; write it as in node[01-16,20]");
            }
            checkCount(numbers.size() + last - first + 1, pattern);
            for (long number = first; number <= last; number++) {
                numbers.add(HostRanges.pad(number, low.length()));
            }
        }
        return numbers;
    }

    private static void checkCount(long count, String pattern) {
        if (count > Limits.HOSTS) {
            throw new UsageException(quote(pattern) + " names more than the limit of " + Limits.HOSTS + " hosts");
        }
    }
}
