package jrun.bootstrap.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.model.hosts.LoginFailure;
import jrun.model.hosts.LoginFailure.Cause;
import net.schmizz.sshj.common.KeyType;
import org.jspecify.annotations.Nullable;

/**
 * known_hosts files, read as sshd(8) describes them. sshj's own reader lets an ordinary line outweigh {@code @revoked},
 * gets negation wrong and is not safe for threads.
 */
final class KnownHosts {
    private static final String AUTHORITY = "@cert-authority";
    static final String REVOKED = "@revoked";

    /** {@code marker} is empty on an ordinary line. The key stays in Base64 until a host matches. */
    private record Line(String place, String marker, String hosts, String type, String key) {
        boolean holds(byte @Nullable [] blob) {
            return blob != null && key.equals(Base64.getEncoder().encodeToString(blob));
        }
    }

    /** The lines that speak of one host. */
    record Trust(List<Line> lines, String files) {
        /** Key types that can be checked, the preferred first, by their names in the SSH protocol. */
        List<String> algorithms() {
            var names = new ArrayList<String>();
            for (Line line : lines) {
                if (line.marker.equals(AUTHORITY)) {
                    names.addAll(0, List.of(KeyType.ED25519_CERT.toString(), KeyType.ECDSA256_CERT.toString()));
                } else if (line.marker.isEmpty()) {
                    names.addAll(
                            line.type.equals("ssh-rsa") ? List.of("rsa-sha2-512", "rsa-sha2-256") : List.of(line.type));
                }
            }
            return names;
        }

        /** Where the lines with this marker are. */
        List<String> places(String marker) {
            return lines.stream()
                    .filter(line -> line.marker.equals(marker))
                    .map(Line::place)
                    .toList();
        }

        /** {@code authority} is the key that signed the host's certificate, if it showed one that is valid. */
        void check(String type, byte[] key, byte @Nullable [] authority) throws LoginFailure {
            for (Line line : lines) {
                if (line.marker.equals(REVOKED) && (line.holds(key) || line.holds(authority))) {
                    throw new LoginFailure(Cause.KEY_REVOKED, "it is revoked at " + line.place);
                }
            }
            Line other = null;
            for (Line line : lines) {
                if (line.marker.isEmpty() ? line.holds(key) : line.marker.equals(AUTHORITY) && line.holds(authority)) {
                    return;
                } else if (line.marker.isEmpty() && (other == null || line.type.equals(type))) {
                    other = line;
                }
            }
            if (other != null && other.type.equals(type)) {
                throw new LoginFailure(Cause.KEY_CHANGED, "the old key is at " + other.place);
            }
            throw new LoginFailure(Cause.KEY_UNKNOWN, "it is not in " + files);
        }
    }

    private final List<Line> lines = new ArrayList<>();
    private final String files;

    KnownHosts(List<String> paths) {
        files = paths.getFirst() + " or the system's known_hosts";
        for (String path : paths) {
            int number = 0;
            for (String text : OsText.decode(Proc.bytes(path)).split("\n", -1)) {
                number++;
                List<String> words = Proc.columns(text.replace('\t', ' ').strip());
                String marker = !words.isEmpty() && words.getFirst().startsWith("@") ? words.removeFirst() : "";
                // ssh ignores a line with a tab after its marker and a space later on, and jrun trusts no more than
                // ssh.
                boolean ignored = text.strip().startsWith(AUTHORITY + "\t")
                        && text.stripLeading().contains(" ");
                if (words.size() >= 3 && !words.getFirst().startsWith("#") && !ignored) {
                    lines.add(new Line(path + ":" + number, marker, words.get(0), words.get(1), words.get(2)));
                }
            }
        }
    }

    Trust of(String host, int port) {
        String name = host.toLowerCase(Locale.ROOT);
        String entry = port == 22 ? name : "[" + name + "]:" + port;
        var matching = new ArrayList<Line>();
        for (Line line : lines) {
            if (line.hosts.startsWith("|1|") ? matchesHash(line.hosts, entry) : matchesPatterns(line.hosts, entry)) {
                matching.add(line);
            }
        }
        return new Trust(matching, files);
    }

    private static boolean matchesPatterns(String patterns, String name) {
        boolean matched = false;
        for (String pattern : patterns.toLowerCase(Locale.ROOT).split(",", -1)) {
            if (pattern.startsWith("!") && matches(pattern.substring(1), name)) {
                return false;
            }
            matched |= matches(pattern, name);
        }
        return matched;
    }

    private static boolean matches(String pattern, String name) {
        return (pattern.contains("*") || pattern.contains("?"))
                ? KeyType.CertUtils.matchPattern(name, pattern)
                : pattern.equals(name);
    }

    private static boolean matchesHash(String hashed, String name) {
        String[] parts = hashed.split("\\|", -1);
        try {
            Mac mac = Mac.getInstance("HmacSHA1");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(parts[2]), "HmacSHA1"));
            return parts.length == 4
                    && Arrays.equals(
                            mac.doFinal(name.getBytes(UTF_8)),
                            Base64.getDecoder().decode(parts[3]));
        } catch (GeneralSecurityException | IllegalArgumentException damagedLine) {
            return false;
        }
    }
}
