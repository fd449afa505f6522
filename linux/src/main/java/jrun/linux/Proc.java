package jrun.linux;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads /proc and /sys, where a file can vanish at any time: one that cannot be read is empty. Needs no libc call. */
public final class Proc {
    /** The launch scripts move variables that would disturb a JVM out of its way, under this prefix. */
    private static final String SET_ASIDE = "JRUN_CALLER_";

    private Proc() {}

    public static byte[] bytes(String path) {
        try (var in = new FileInputStream(path)) {
            return in.readAllBytes();
        } catch (IOException gone) {
            return new byte[0];
        }
    }

    public static String text(String path) {
        return OsText.decode(bytes(path)).strip();
    }

    public static String link(String path) {
        try {
            return Files.readSymbolicLink(Path.of(path)).toString();
        } catch (IOException gone) {
            return "";
        }
    }

    /** The rest of the line that starts with the label, as in /proc/PID/status. */
    public static String field(String text, String label) {
        for (String line : text.split("\n", -1)) {
            if (line.startsWith(label)) {
                return line.substring(label.length()).strip();
            }
        }
        return "";
    }

    /** A set of signals in /proc/PID/status, in which signal N is bit N - 1. It is empty if the process is gone. */
    public static long signals(String status, String label) {
        String mask = field(status, label);
        return mask.isEmpty() ? 0 : Long.parseUnsignedLong(mask, 16);
    }

    /** Splits at runs of spaces. */
    public static List<String> columns(String line) {
        var columns = new ArrayList<String>();
        for (String column : line.split(" ", -1)) {
            if (!column.isEmpty()) {
                columns.add(column);
            }
        }
        return columns;
    }

    /** The fields of /proc/PID/stat from the state on, so that proc(5)'s field 3 has index 0. */
    public static List<String> stat(String pid) {
        String line = text("/proc/" + pid + "/stat");
        return columns(line.substring(line.lastIndexOf(')') + 1));
    }

    /** The names in a directory. */
    public static List<String> list(String directory) {
        String[] names = new File(directory).list();
        return names == null ? List.of() : Arrays.asList(names);
    }

    public static List<Integer> pids() {
        var pids = new ArrayList<Integer>();
        for (String name : list("/proc")) {
            if (name.charAt(0) >= '1' && name.charAt(0) <= '9') {
                pids.add(Integer.parseInt(name));
            }
        }
        return pids;
    }

    public static String hostName() {
        return text("/proc/sys/kernel/hostname");
    }

    public static int pid() {
        return Integer.parseInt(link("/proc/self"));
    }

    public static int uid() {
        String ids = field(text("/proc/self/status"), "Uid:");
        return Integer.parseUnsignedInt(ids.substring(0, ids.indexOf('\t')));
    }

    /** The environment that the launch script was started with, byte for byte. */
    public static Map<String, String> environment() {
        return environment("self");
    }

    /** The same for another of this user's jrun processes. */
    public static Map<String, String> environment(String pid) {
        var environment = new LinkedHashMap<String, String>();
        var setAside = new LinkedHashMap<String, String>();
        for (String variable : OsText.splitAtNul(bytes("/proc/" + pid + "/environ"))) {
            int equals = variable.indexOf('=');
            if (variable.startsWith(SET_ASIDE) && equals > 0) {
                setAside.put(variable.substring(SET_ASIDE.length(), equals), variable.substring(equals + 1));
            } else if (equals > 0) {
                environment.put(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }
        // "=VALUE" is a variable's own value, and "" marks one that only the script has set.
        setAside.forEach((name, value) -> {
            if (value.isEmpty()) {
                environment.remove(name);
            } else {
                environment.put(name, value.substring(1));
            }
        });
        return environment;
    }
}
