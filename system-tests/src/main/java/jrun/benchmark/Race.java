package jrun.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.testbed.Result;
import jrun.testbed.Testbed;

/** Runs contenders in turn, round after round, so that a drift in the machine's speed falls on all alike. */
final class Race {
    // The shell on head reads the clock, so entering the host is not counted.
    private static final String TIMED = """
            TIMEFORMAT='%3U %3S'
            start=$EPOCHREALTIME
            { time { eval "$1"; } 2>&3; } 3>&2 2> cpu
            status=$? end=$EPOCHREALTIME
            echo "$start $end $(< cpu)" > timing
            exit $status
            """;

    @FunctionalInterface
    interface Check {
        void verify(Contender contender, Result result) throws IOException;
    }

    @FunctionalInterface
    interface Measure {
        double seconds(Run run);
    }

    /** One timed run. {@code cpu} is that of the launching host: the command, and the children that it waited for. */
    record Run(double wall, double cpu, Result result) {}

    private final Testbed testbed;
    private final Map<Contender, List<Run>> runs = new LinkedHashMap<>();
    private final int rounds;

    /** Runs the race. A first round warms the file cache and the pool, and is not counted. */
    Race(Testbed testbed, int rounds, Check check, Contender... contenders) throws IOException {
        this.testbed = testbed;
        this.rounds = rounds;
        for (int round = 0; round <= rounds; round++) {
            for (Contender contender : contenders) {
                List<Run> counted = runs.computeIfAbsent(contender, _ -> new ArrayList<>());
                try {
                    Run run = time(contender);
                    check.verify(contender, run.result());
                    if (round > 0) {
                        counted.add(run);
                    }
                } catch (AssertionError wrong) {
                    if (contender.isJrun()) {
                        throw wrong;
                    }
                }
            }
        }
    }

    private Run time(Contender contender) throws IOException {
        Result result = testbed.user()
                .bash(TIMED)
                .with("bash", contender.line())
                .limit(180)
                .run()
                .exited(0);
        double[] times = Arrays.stream(Files.readString(testbed.home().resolve("timing"))
                        .strip()
                        .split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Run(times[1] - times[0], times[2] + times[3], result);
    }

    /** NaN if no run gave the right output. */
    double median(Contender contender, Measure measure) {
        double[] sorted = sorted(contender, measure);
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private double[] sorted(Contender contender, Measure measure) {
        return runs.getOrDefault(contender, List.of()).stream()
                .mapToDouble(measure::seconds)
                .sorted()
                .toArray();
    }

    Race print(Measure measure) {
        for (Contender contender : runs.keySet()) {
            double[] sorted = sorted(contender, measure);
            System.out.printf("  %-16s", contender.name());
            if (sorted.length > 0) {
                System.out.printf(
                        "%9.1f ms  (%.1f to %.1f)",
                        1000 * median(contender, measure), 1000 * sorted[0], 1000 * sorted[sorted.length - 1]);
            }
            System.out.println(
                    sorted.length < rounds
                            ? "  failed in " + (rounds - sorted.length) + " of " + rounds + " runs"
                            : "");
        }
        return this;
    }

    /** Prints the ratio of two medians, and whether it is at most {@code target}, which may be NaN for none. */
    Race compare(Contender ours, Contender peer, Measure measure, double target) {
        double ratio = median(ours, measure) / median(peer, measure);
        if (!Double.isNaN(ratio)) {
            String verdict = Double.isNaN(target)
                    ? ""
                    : "; target at most " + target + "x: " + (ratio <= target ? "met" : "MISSED");
            System.out.printf("  %s: %.3fx the time of %s%s%n", ours.name(), ratio, peer.name(), verdict);
        }
        return this;
    }
}
