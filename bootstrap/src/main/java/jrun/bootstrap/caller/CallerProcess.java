package jrun.bootstrap.caller;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jrun.linux.Limit;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.model.request.Caller;
import jrun.protocol.CallerAttributes;

/**
 * The caller as /proc shows it. That is the only place where a JVM's arguments and environment are still exact bytes,
 * and it lets a resident coordinator learn all about a client from its pid.
 */
public record CallerProcess(
        String pid,
        Caller caller,
        CallerAttributes attributes,
        boolean stdinIsEmpty,
        boolean stdoutIsTerminal,
        boolean stderrIsTerminal,
        boolean outputsAreOneFile) {

    private static final int LIMIT_NAME_WIDTH = 26;
    private static final int NICE_FIELD = 16;

    /** {@code pid} may be "self". The caller's arguments are the last of the JVM's. */
    public static CallerProcess of(String pid, int argumentCount) {
        List<String> words = OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/cmdline"));
        Map<String, String> environment = Proc.environment(pid);
        // The launch script's shell has checked PWD, which unlike getcwd keeps the links that other hosts share.
        var caller = new Caller(
                words.subList(words.size() - argumentCount, words.size()),
                environment,
                environment.getOrDefault("PWD", "/"));

        return new CallerProcess(
                pid,
                caller,
                attributesOf(pid),
                Proc.link("/proc/" + pid + "/fd/0").equals("/dev/null"),
                isTerminal(pid, 1),
                isTerminal(pid, 2),
                Proc.link("/proc/" + pid + "/fd/1").equals(Proc.link("/proc/" + pid + "/fd/2")));
    }

    public static boolean isTerminal(String pid, int fd) {
        String file = Proc.link("/proc/" + pid + "/fd/" + fd);
        return file.startsWith("/dev/pts/") || file.startsWith("/dev/tty") || file.equals("/dev/console");
    }

    public static CallerAttributes attributesOf(String pid) {
        var soft = new ArrayList<Long>();
        var hard = new ArrayList<Long>();
        String[] lines = Proc.text("/proc/" + pid + "/limits").split("\n", -1);
        for (Limit limit : Limit.values()) {
            // After a heading, each line has a name of fixed width and the two values.
            List<String> values = Proc.columns(lines[limit.ordinal() + 1].substring(LIMIT_NAME_WIDTH));
            soft.add(limitValue(values.get(0)));
            hard.add(limitValue(values.get(1)));
        }
        int umask = Integer.parseInt(Proc.field(Proc.text("/proc/" + pid + "/status"), "Umask:"), 8);
        return new CallerAttributes(umask, Integer.parseInt(Proc.stat(pid).get(NICE_FIELD)), soft, hard);
    }

    private static long limitValue(String text) {
        return text.equals("unlimited") ? Limit.UNLIMITED : Long.parseUnsignedLong(text);
    }
}
