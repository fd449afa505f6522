package jrun.bootstrap.caller;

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

    /** {@code pid} may be "self". The caller's arguments are the last of the JVM's. */
    public static CallerProcess of(String pid, int argumentCount) {
        List<String> words = OsText.splitAtNul(Proc.bytes("/proc/" + pid + "/cmdline"));
        Map<String, String> environment = Proc.environment(pid);
        // The launch script's shell has checked PWD, which unlike getcwd keeps the links that other hosts share.
        var caller = new Caller(
                words.subList(words.size() - argumentCount, words.size()),
                environment,
                environment.getOrDefault("PWD", "/"));
        String limits = Proc.text("/proc/" + pid + "/limits");
        var attributes = new CallerAttributes(
                Integer.parseInt(Proc.field(Proc.text("/proc/" + pid + "/status"), "Umask:"), 8),
                softLimit(limits, "Max stack size"),
                softLimit(limits, "Max core file size"),
                softLimit(limits, "Max open files"));
        return new CallerProcess(
                pid,
                caller,
                attributes,
                Proc.link("/proc/" + pid + "/fd/0").equals("/dev/null"),
                isTerminal(pid, 1),
                isTerminal(pid, 2),
                Proc.link("/proc/" + pid + "/fd/1").equals(Proc.link("/proc/" + pid + "/fd/2")));
    }

    public static boolean isTerminal(String pid, int fd) {
        String file = Proc.link("/proc/" + pid + "/fd/" + fd);
        return file.startsWith("/dev/pts/") || file.startsWith("/dev/tty") || file.equals("/dev/console");
    }

    public static long softLimit(String limits, String name) {
        String soft = Proc.columns(Proc.field(limits, name)).getFirst();
        return soft.equals("unlimited") ? Limit.UNLIMITED : Long.parseUnsignedLong(soft);
    }
}
