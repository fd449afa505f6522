package jrun.launcher.config;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds what a mistyped word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** The end of a message about an unknown word: a question, or nothing. */
    public static String suggest(String word, Collection<String> candidates) {
        String nearest = nearest(word, candidates, word.length() < 6 ? 1 : 2);
        for (String candidate : candidates) {
            String known = plain(candidate);
            String typed = plain(word);
            if (nearest == null && typed.length() > 2 && known.startsWith(typed)) {
                nearest = candidate;
            }
        }
        return nearest == null ? "" : "; did you mean " + nearest + "?";
    }

    /** The first of the nearest candidates within so many slips of the finger, leading dashes aside. */
    public static @Nullable String nearest(String word, Collection<String> candidates, int mostSlips) {
        String typed = plain(word);
        String nearest = null;
        int least = mostSlips + 1;
        for (String candidate : candidates) {
            String known = plain(candidate);
            int slips = Math.abs(known.length() - typed.length()) < least ? slips(typed, known) : least;
            if (slips < least && slips < known.length()) {
                nearest = candidate;
                least = slips;
            }
        }
        return nearest;
    }

    private static String plain(String word) {
        String name = word.startsWith("-") ? Option.withoutDashes(word) : word;
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Edit distance, with a swap of neighbours counted as one. */
    private static int slips(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
