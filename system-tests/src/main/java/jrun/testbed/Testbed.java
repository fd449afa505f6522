package jrun.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A running cluster of the testbed script, with jrun installed on its shared file system. */
public final class Testbed implements Site {
    // Each checkout has its own cluster, which replaces one that a killed run left behind.
    private static final String NAME = Objects.requireNonNullElse(
            System.getenv("TESTBED"), "jrun-" + Integer.toHexString(Checkout.ROOT.hashCode()));
    private static final Path STATE = Path.of("/var/tmp/testbed-" + NAME);

    @FunctionalInterface
    public interface Repair {
        void run() throws IOException;
    }

    private final List<Host> hosts = new ArrayList<>();
    private final Deque<Repair> repairs = new ArrayDeque<>();
    private final Path bin;

    /** Starts head and node1 to node{@code nodes}. */
    public Testbed(int nodes) throws IOException {
        // Also for a run that is interrupted.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        script("up", nodes).limit(300).run().succeeded();
        // The checkout may be closed to the cluster's users.
        bin = Checkout.install(STATE.resolve("opt"));
        for (String name : Files.readAllLines(STATE.resolve("names"))) {
            hosts.add(new Host(this, name, "198.18.0." + (hosts.size() + 1)));
        }
    }

    public static boolean isRoot() {
        return new LiveProcess(ProcessHandle.current().pid()).status("Uid").equals("0");
    }

    /** {@code node1,node2,...} */
    public static String nodeList(int count) {
        return String.join(
                ",", IntStream.rangeClosed(1, count).mapToObj(n -> "node" + n).toList());
    }

    static List<String> scriptWords(String... words) {
        var all = new ArrayList<>(List.of("env", "TESTBED=" + NAME, Checkout.ROOT + "/system-tests/testbed"));
        all.addAll(List.of(words));
        return all;
    }

    static Command script(Object... words) {
        return Command.of(scriptWords().toArray()).with(words);
    }

    public Host head() {
        return node(0);
    }

    public Host node(int number) {
        return hosts.get(number);
    }

    public List<Host> hosts() {
        return List.copyOf(hosts);
    }

    /** A folder that every host and user can read, and that goes with the cluster. */
    public Path area() {
        return STATE;
    }

    /** The folder that holds the installed {@code jrun}. */
    public Path bin() {
        return bin;
    }

    @Override
    public Command user() {
        return head().user();
    }

    @Override
    public Path home() {
        return STATE.resolve("home/hpc");
    }

    @Override
    public List<LiveProcess> processes() {
        return processesOn(hosts);
    }

    static List<LiveProcess> processesOn(List<Host> hosts) {
        List<String> networks = hosts.stream().map(Host::network).toList();
        return LiveProcess.all().stream()
                .filter(process -> networks.contains(process.network()))
                .filter(process -> !List.of("0", "").contains(process.status("Uid")))
                .toList();
    }

    @Override
    public List<Path> temporaryFiles() {
        var files = new ArrayList<Path>();
        for (Host host : hosts) {
            files.addAll(Folders.contents(host.path("/tmp")));
            files.addAll(Folders.contents(host.path("/dev/shm")));
        }
        return files;
    }

    /** Notes how to undo a change to the cluster. */
    public void onRepair(Repair repair) {
        repairs.push(repair);
    }

    public boolean isAltered() {
        return !repairs.isEmpty();
    }

    /** Undoes every change, latest first. */
    public void repair() throws IOException {
        while (!repairs.isEmpty()) {
            repairs.pop().run();
        }
    }

    @Override
    public void close() {
        try {
            script("down").limit(300).run().succeeded();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
