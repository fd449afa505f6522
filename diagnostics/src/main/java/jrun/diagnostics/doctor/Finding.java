package jrun.diagnostics.doctor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import jrun.diagnostics.format.Format;
import jrun.protocol.HostRanges;
import org.jspecify.annotations.Nullable;

/**
 * What one check has found on some hosts.
 *
 * @param text leaves out what belongs to one host, so that equal findings fold
 * @param remedy empty only at level OK
 */
public record Finding(String check, Level level, List<String> hosts, String text, String remedy) {
    public enum Level {
        OK,
        /** Sound, but unlike the other hosts, or in need of a setting. */
        NOTE,
        WARNING,
        /** It would break a job. */
        FAILURE
    }

    /** A finding without its check and hosts. */
    record Verdict(Level level, String text, String remedy) {
        static Verdict ok(String text) {
            return new Verdict(Level.OK, text, "");
        }

        static Verdict warning(String text, String remedy) {
            return new Verdict(Level.WARNING, text, remedy);
        }

        static Verdict failure(String text, String remedy) {
            return new Verdict(Level.FAILURE, text, remedy);
        }

        Finding on(String check, List<String> hosts) {
            return new Finding(check, level, hosts, text, remedy);
        }
    }

    /** Judges each host's answer, and folds equal verdicts, the commonest first. A null verdict is left out. */
    static <T> List<Finding> fold(String check, Map<String, T> answers, Function<T, @Nullable Verdict> judge) {
        var hosts = new LinkedHashMap<Verdict, List<String>>();
        answers.forEach((host, answer) -> {
            Verdict verdict = judge.apply(answer);
            if (verdict != null) {
                hosts.computeIfAbsent(verdict, _ -> new ArrayList<>()).add(host);
            }
        });
        return hosts.entrySet().stream()
                .map(group -> group.getKey().on(check, group.getValue()))
                .sorted(Comparator.comparingInt(finding -> -finding.hosts.size()))
                .toList();
    }

    /** Of folded findings, raises the sound ones that are unlike the commonest sound one. */
    static List<Finding> markOdd(List<Finding> folded, Level level, String remedy) {
        var marked = new ArrayList<Finding>();
        Finding usual = null;
        for (Finding finding : folded) {
            if (finding.level != Level.OK || usual == null) {
                marked.add(finding);
                usual = finding.level == Level.OK ? finding : usual;
            } else {
                String unlike = "Unlike " + Format.shortened(HostRanges.fold(usual.hosts)) + ". " + remedy;
                marked.add(new Finding(finding.check, level, finding.hosts, finding.text, unlike));
            }
        }
        return marked;
    }

    /** The hosts and the text, and under them the remedy. */
    public String inWords() {
        return HostRanges.fold(hosts) + ": "
                + (text + "\n" + remedy).lines().map(Format::printable).collect(Collectors.joining("\n  "));
    }
}
