package jrun.benchmark;

import java.nio.file.Path;

/** What the command line of the benchmark sets. {@code jobs} is 0 where each case keeps its own count. */
record Settings(int rounds, int jobs, Path chart) {
    int slowRounds() {
        return Math.ceilDiv(rounds, 3);
    }

    int jobsOr(int usual) {
        return jobs == 0 ? usual : jobs;
    }
}
