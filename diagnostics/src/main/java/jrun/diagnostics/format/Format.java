package jrun.diagnostics.format;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import jrun.model.lifecycle.RankView;
import jrun.protocol.HostRanges;

/** How quantities and sets of ranks are written. */
public final class Format {
    private static final int LONGEST_LIST = 60;

    private Format() {}

    public static String time(long nanos) {
        long seconds = Math.max(0, nanos) / 1_000_000_000;
        if (seconds < 120) {
            return seconds + " s";
        }
        return seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }

    /** Rounded down. */
    public static String bytes(long bytes) {
        int unit = 0;
        while (unit < 4 && bytes >> (10 * unit) >= 1024) {
            unit++;
        }
        return (bytes >> (10 * unit)) + " "
                + List.of("bytes", "KiB", "MiB", "GiB", "TiB").get(unit);
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** "rank 2 (node3, pid 812)", or "ranks 0-1,3 (node[1-2])". */
    public static String who(List<RankView> ranks) {
        RankView first = ranks.getFirst();
        if (ranks.size() == 1) {
            return first.name() + " (" + first.host() + (first.pid() == 0 ? "" : ", pid " + first.pid()) + ")";
        }
        return "ranks " + numbers(ranks) + " (" + hosts(ranks) + ")";
    }

    public static String numbers(List<RankView> ranks) {
        var worlds = new StringJoiner(" and ");
        groups(ranks, RankView::world)
                .forEach((world, members) -> worlds.add(shortened(HostRanges.numbers(
                                members.stream().map(RankView::rank).toList()))
                        + (world == 0 ? "" : " of spawned job " + world)));
        return worlds.toString();
    }

    public static String hosts(List<RankView> ranks) {
        return shortened(HostRanges.fold(ranks.stream().map(RankView::host).toList()));
    }

    /** Cuts a long list at a comma. */
    public static String shortened(String list) {
        int cut = list.length() > LONGEST_LIST ? list.lastIndexOf(',', LONGEST_LIST) : -1;
        return cut < 0 ? list : list.substring(0, cut) + ",...";
    }

    /** For text that a program or a node has chosen, which must not drive the terminal. */
    public static String printable(String text) {
        var safe = new StringBuilder(text.length());
        text.chars().forEach(c -> safe.append(Character.isISOControl(c) ? '?' : (char) c));
        return safe.toString();
    }

    /** Folds equal things, in the order of first mention. */
    public static <K, T> Map<K, List<T>> groups(Collection<T> things, Function<T, K> key) {
        return things.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** A limit as the user might have typed it. */
    public static String seconds(Duration limit) {
        long millis = limit.toMillis();
        return (millis % 1000 == 0 ? Long.toString(millis / 1000) : Double.toString(millis / 1000.0)) + " s";
    }
}
