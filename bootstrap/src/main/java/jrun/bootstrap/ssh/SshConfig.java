package jrun.bootstrap.ssh;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import jrun.linux.Proc;
import jrun.model.hosts.Host;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the user's or the site's ssh_config affects a login. If it does, the login is left to ssh, since
 * jrun does not interpret those settings.
 */
public final class SshConfig {
    private static final String DROP_INS = "/etc/ssh/ssh_config.d";

    /** Keywords that change neither where a login goes, nor as whom, nor which host keys are trusted. */
    private static final Set<String> HARMLESS = Set.of(
            "host",
            "sendenv",
            "hashknownhosts",
            "gssapiauthentication",
            "gssapikexalgorithms",
            "forwardx11trusted",
            "kexalgorithms",
            "ciphers",
            "macs",
            "serveraliveinterval",
            "serveralivecountmax",
            "tcpkeepalive",
            "compression",
            "addkeystoagent",
            "loglevel",
            "visualhostkey",
            "batchmode",
            "updatehostkeys",
            "pubkeyacceptedalgorithms",
            "hostbasedacceptedalgorithms",
            "passwordauthentication");

    private final SystemSsh ssh;
    private @Nullable Boolean trivial;
    private @Nullable Set<String> defaults;

    public SshConfig(SystemSsh ssh) {
        this.ssh = ssh;
    }

    /** Whether ssh would treat this host as it does with no configuration. */
    public boolean leavesAlone(Host host) {
        if (isTrivial() || !ssh.isInstalled()) {
            return true;
        }
        Set<String> settings = significant(ssh.settings(Host.named(host.name()), List.of()), host.name());
        return !settings.isEmpty() && settings.equals(defaults());
    }

    /** Whether ssh would only warn about a changed host key. */
    public boolean acceptsChangedKeys(Host host) {
        return ssh.settings(host, List.of()).contains("stricthostkeychecking false");
    }

    private synchronized Set<String> defaults() {
        if (defaults == null) {
            defaults = significant(ssh.settings(Host.named("localhost"), List.of("-F", "/dev/null")), "localhost");
        }
        return defaults;
    }

    private static Set<String> significant(List<String> settings, String hostName) {
        var lines = new TreeSet<String>();
        for (String line : settings) {
            if (!HARMLESS.contains(keyword(line)) && !line.equalsIgnoreCase("hostname " + hostName)) {
                lines.add(line);
            }
        }
        return lines;
    }

    /** With only harmless keywords in the files, there is no need to run ssh for every host to ask. */
    private synchronized boolean isTrivial() {
        if (trivial == null) {
            var files =
                    new ArrayList<>(List.of(System.getProperty("user.home") + "/.ssh/config", "/etc/ssh/ssh_config"));
            String[] dropIns = new File(DROP_INS).list();
            for (String name : dropIns == null ? new String[0] : dropIns) {
                files.add(DROP_INS + "/" + name);
            }
            trivial = files.stream()
                    .flatMap(file -> Proc.text(file).lines())
                    .map(String::strip)
                    .allMatch(line -> line.isEmpty()
                            || line.startsWith("#")
                            || line.equals("Include " + DROP_INS + "/*.conf")
                            || HARMLESS.contains(keyword(line)));
        }
        return trivial;
    }

    private static String keyword(String line) {
        return line.replace('\t', ' ').replace('=', ' ').split(" ", 2)[0].toLowerCase(Locale.ROOT);
    }
}
