package jrun.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A process as /proc shows it. Text about one that has gone is empty. */
public record LiveProcess(long pid) {
    private static final int TICKS_PER_SECOND = 100;

    public static List<LiveProcess> all() {
        return ProcessHandle.allProcesses()
                .map(handle -> new LiveProcess(handle.pid()))
                .toList();
    }

    /** Sends a signal, named without SIG. */
    public void signal(String name) throws IOException {
        Command.of().bash("kill -s " + name + " " + pid).run().succeeded();
    }

    public void kill() {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }

    public String commandLine() {
        return read("cmdline").replace('\0', ' ').strip();
    }

    public List<String> environment() {
        return List.of(read("environ").split("\0"));
    }

    public boolean isJvm() {
        return read("maps").contains("/libjvm.so");
    }

    public boolean isStopped() {
        return status("State").equals("T");
    }

    /** The first word of a line of /proc/PID/status. */
    public String status(String field) {
        return read("status")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.split("\\s+")[1])
                .findFirst()
                .orElse("");
    }

    public double residentMegabytes() {
        return Long.parseLong(status("VmRSS")) / 1024.0;
    }

    public int threads() {
        return Integer.parseInt(status("Threads"));
    }

    public long descriptors() throws IOException {
        try (var open = Files.list(file("fd"))) {
            return open.count();
        }
    }

    public long bytesWritten() {
        return Long.parseLong(read("io").replaceAll("(?s).*wchar: (\\d+).*", "$1"));
    }

    public double cpuSeconds() {
        String stat = read("stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) / (double) TICKS_PER_SECOND;
    }

    /** Tells which host it is on. Empty for a zombie. */
    String network() {
        try {
            return Files.readSymbolicLink(file("ns/net")).toString();
        } catch (IOException gone) {
            return "";
        }
    }

    Path file(String name) {
        return Path.of("/proc/" + pid, name);
    }

    private String read(String name) {
        try {
            return Command.text(Files.readAllBytes(file(name)));
        } catch (IOException gone) {
            return "";
        }
    }

    @Override
    public String toString() {
        return pid + " " + commandLine();
    }
}
