package jrun.system.comparison;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** A row of jobs.txt. */
record Job(String name, List<Peer> peers, String line) {
    private static final Pattern PROGRAM = Pattern.compile("\\$BIN/(\\w+)");

    static List<Job> all() throws IOException {
        return Entry.read("jobs.txt").stream()
                .map(entry -> new Job(entry.name(), entry.peers(), String.join("\n", entry.lines())))
                .toList();
    }

    /** The MPI programs that it runs. */
    List<String> programs() {
        return PROGRAM.matcher(line).results().map(match -> match.group(1)).toList();
    }
}
