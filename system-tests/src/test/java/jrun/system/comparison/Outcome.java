package jrun.system.comparison;

import java.util.List;
import java.util.regex.Pattern;
import jrun.testbed.Result;

/** What a user sees of one run, without what is each launcher's own: its messages and its choice of status. */
record Outcome(Result result) {
    /** Both Hydras report a failure on stdout. */
    private static final Pattern HYDRAS_WORDS = Pattern.compile("|={20,}|=   .*|\\[(mpiexec@|proxy:).*"
            + "|YOUR APPLICATION TERMINATED .*|This typically refers to .*|Please see the FAQ .*");

    private static final int MOST_LINES_SHOWN = 8;

    /** Sorted, as ranks print in any order. */
    List<String> lines() {
        return result.lines().stream()
                // Open MPI 5 follows a warning on stderr with a zero byte on stdout.
                .map(line -> line.replace("\0", ""))
                .filter(line -> !HYDRAS_WORDS.matcher(line).matches())
                .sorted()
                .toList();
    }

    /** As differences.txt has it: {@code failed; got TERM; got TERM}. */
    String summary() {
        String end = result.seconds() >= Runner.LIMIT_SECONDS ? "hung" : result.status() == 0 ? "passed" : "failed";
        List<String> lines = lines();
        if (lines.size() > MOST_LINES_SHOWN) {
            return end + "; " + lines.size() + " lines with hash " + Integer.toHexString(lines.hashCode());
        }
        return lines.isEmpty() ? end : end + "; " + String.join("; ", lines);
    }
}
