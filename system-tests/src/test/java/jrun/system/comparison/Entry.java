package jrun.system.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jrun.testbed.Checkout;

/** The form that both data files have: {@code NAME | LAUNCHERS}, and indented lines below it. */
record Entry(String name, List<Peer> peers, List<String> lines) {
    static final Path FOLDER = Checkout.ROOT.resolve("system-tests/comparison");

    static List<Entry> read(String file) throws IOException {
        var entries = new ArrayList<Entry>();
        for (String line : Files.readAllLines(FOLDER.resolve(file))) {
            if (line.isBlank() || line.startsWith("#")) {
                continue;
            }
            if (line.startsWith(" ")) {
                entries.getLast().lines.add(line.strip());
            } else {
                String[] parts = line.split("\\|", 2);
                List<Peer> peers = parts.length == 1 ? List.of(Peer.values()) : Peer.listed(parts[1]);
                entries.add(new Entry(parts[0].strip(), peers, new ArrayList<>()));
            }
        }
        return entries;
    }

    /** The text of the line {@code KEY: TEXT}. */
    String field(String key) {
        return lines.stream()
                .filter(line -> line.startsWith(key + ":"))
                .map(line -> line.substring(key.length() + 1).strip())
                .findFirst()
                .orElseThrow(() -> new AssertionError("'" + name + "' lacks a line that starts with " + key + ":"));
    }
}
