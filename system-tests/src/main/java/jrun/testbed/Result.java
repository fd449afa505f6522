package jrun.testbed;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** How a command ended. Each check returns this result, or throws with everything that the command printed. */
public record Result(String command, int status, String out, String err, double seconds) {
    private static final Pattern STACK_TRACE =
            Pattern.compile("\tat [\\w.$/]+\\(|Exception in thread|java\\.\\w+\\.\\w+");
    private static final int SHOWN_CHARACTERS = 3000;

    public List<String> lines() {
        return out.lines().toList();
    }

    /** Status 0, and nothing on stderr. */
    public Result succeeded() {
        return exited(0).check(err.isEmpty(), "should have left stderr empty");
    }

    /** This status, and no Java stack trace. */
    public Result exited(int expected) {
        return check(status == expected, "should have exited with " + expected)
                .check(!STACK_TRACE.matcher(err).find(), "showed a Java exception");
    }

    /** Stdout holds exactly these lines, in any order. */
    public Result printed(String... expected) {
        return printed(Arrays.asList(expected));
    }

    public Result printed(List<String> expected) {
        return check(sorted(lines()).equals(sorted(expected)), "should have printed " + shorten(expected.toString()));
    }

    /** Each regular expression is found in stderr, in any case, and not as the start of a longer number. */
    public Result says(String... facts) {
        for (String fact : facts) {
            check(mentions(fact), "should have said /" + fact + "/");
        }
        return this;
    }

    public Result omits(String... facts) {
        for (String fact : facts) {
            check(!mentions(fact), "should not have said /" + fact + "/");
        }
        return this;
    }

    /** For telling a prompt end from a hang or a longer timeout. Speed is the benchmark's business. */
    public Result within(double limit) {
        return check(seconds <= limit, "should have ended within " + limit + " s");
    }

    public Result check(boolean holds, String problem) {
        if (!holds) {
            throw failure(problem);
        }
        return this;
    }

    AssertionError failure(String problem) {
        return new AssertionError("%s%n%s; status %d after %.1f s%n-- stdout --%n%s-- stderr --%n%s"
                .formatted(command, problem, status, seconds, shorten(out), shorten(err)));
    }

    private boolean mentions(String fact) {
        return Pattern.compile("(?i)(?:" + fact + ")(?!(?<=\\d)\\d)")
                .matcher(err)
                .find();
    }

    private static List<String> sorted(List<String> lines) {
        return lines.stream().sorted().toList();
    }

    private static String shorten(String text) {
        int half = SHOWN_CHARACTERS / 2;
        return text.length() <= SHOWN_CHARACTERS
                ? text
                : text.substring(0, half) + "\n[...]\n" + text.substring(text.length() - half);
    }
}
