package jrun.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jrun.testbed.Checkout;
import jrun.testbed.Leftovers;
import jrun.testbed.Testbed;

/** The command line of {@code ./benchmark}. */
public final class Benchmark {
    private static final String USAGE = """
            usage: ./benchmark [--rounds N] [--jobs N] [--chart FILE] [CASE...]

              --rounds N    timed runs of each command (default 9, and a third of that for slow cases)
              --jobs N      jobs in many-jobs and idle (default 200 and 5000)
              --chart FILE  where sweep draws its chart (default target/launch-time.svg)
            """;

    private Benchmark() {}

    public static void main(String[] arguments) throws IOException {
        var chosen = new ArrayList<Cases.Case>();
        Settings settings;
        try {
            settings = parse(arguments, chosen);
        } catch (IllegalArgumentException e) {
            System.err.println("benchmark: " + e.getMessage() + "; see ./benchmark --help");
            System.exit(2);
            return;
        }
        if (List.of(arguments).contains("--help")) {
            System.out.print(USAGE);
            list("Cases that run by default:", Cases.USUAL);
            list("Cases that run only when named:", Cases.LARGE);
        } else if (!run(chosen.isEmpty() ? Cases.USUAL : chosen, settings)) {
            System.exit(1);
        }
    }

    private static void list(String heading, List<Cases.Case> cases) {
        System.out.println("\n" + heading);
        cases.forEach(each -> System.out.printf("  %-12s  %s%n", each.name(), each.title()));
    }

    private static Settings parse(String[] arguments, List<Cases.Case> chosen) {
        int rounds = 9;
        int jobs = 0;
        Path chart = Checkout.ROOT.resolve("target/launch-time.svg");
        for (var words = List.of(arguments).iterator(); words.hasNext(); ) {
            String word = words.next();
            switch (word) {
                case "--help" -> {}
                case "--rounds" -> rounds = count(word, words.hasNext() ? words.next() : "");
                case "--jobs" -> jobs = count(word, words.hasNext() ? words.next() : "");
                case "--chart" -> chart = words.hasNext() ? Path.of(words.next()) : chart;
                default ->
                    chosen.add(Stream.concat(Cases.USUAL.stream(), Cases.LARGE.stream())
                            .filter(each -> each.name().equals(word))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException("there is no case or option " + word)));
            }
        }
        return new Settings(rounds, jobs, chart);
    }

    private static int count(String option, String value) {
        if (!value.matches("[1-9]\\d{0,6}")) {
            throw new IllegalArgumentException(option + " needs a positive number");
        }
        return Integer.parseInt(value);
    }

    /** Returns whether every run of jrun gave the right output. A missed target is printed, but is no failure. */
    private static boolean run(List<Cases.Case> cases, Settings settings) throws IOException {
        boolean correct = true;
        try (var testbed =
                new Testbed(cases.stream().mapToInt(Cases.Case::nodes).max().orElseThrow())) {
            System.out.printf(
                    "Medians on %d processors shared by all hosts, beside the Hydra of %s.%n",
                    Runtime.getRuntime().availableProcessors(), Launchers.HYDRA);
            for (Cases.Case each : cases) {
                System.out.printf("%n%s: %s%n", each.name(), each.title());
                try {
                    each.work().run(new Cases(testbed, settings));
                } catch (AssertionError wrong) {
                    System.out.println("  FAILED: " + wrong.getMessage());
                    correct = false;
                }
                testbed.repair();
                // The peers leave files and daemons, which must not slow the next case.
                Leftovers.remove(testbed);
            }
        }
        return correct;
    }
}
