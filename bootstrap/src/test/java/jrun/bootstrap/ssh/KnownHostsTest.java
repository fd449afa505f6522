package jrun.bootstrap.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import jrun.model.hosts.LoginFailure;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownHostsTest {
    private static final String TYPE = "ssh-ed25519";
    private static final String[] NAMES = {"n1", "n2", "n10", "n1.lab", "n1xlab", "gpu", "10.0.0.1", "fe80::1"};
    private static final String[] PATTERNS = {"*", "n*", "n?", "*1", "n*1*", "*.lab", "?", "N1", "10.0.*", "*:2222"};

    @TempDir
    Path folder;

    @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
    void findsTheLinesThatSshKeygenFinds(@ForAll Random random) throws Exception {
        var text = new StringBuilder();
        for (int i = 0; i < 30; i++) {
            text.append(pick(random, "", "", "", " ", "\t", "# "))
                    .append(pick(random, "", "", "@revoked ", "@cert-authority ", "@cert-authority\t"))
                    .append(hosts(random) + pick(random, " ", "\t", "  ") + entry(i))
                    .append(pick(random, "", " a comment"))
                    .append(pick(random, "\n", "\r\n", "\n\n"));
        }
        Path file = Files.writeString(
                Files.createTempFile("known", ""), text.toString().stripTrailing());
        try {
            assertAgreesWithSshKeygen(file, pick(random, NAMES), 22);
            assertAgreesWithSshKeygen(file, pick(random, NAMES), 2222);
        } finally {
            Files.delete(file);
        }
    }

    @Test
    void findsTheNamesThatSshKeygenHashed() throws Exception {
        Path file = write("n1,n2 KEY1\n[n1]:2222 KEY2\n");
        sshKeygen("-H", "-f", file.toString());

        assertThat(Files.readAllLines(file)).hasSize(3).allMatch(line -> line.startsWith("|1|"));
        assertThat(verdict(file, "N2", 22, 1, null)).isEqualTo("trusted");
        assertThat(verdict(file, "n1", 2222, 2, null)).isEqualTo("trusted");
        assertThat(verdict(file, "n1", 2222, 1, null)).isEqualTo("KEY_CHANGED:3");
        assertThat(verdict(file, "n3", 22, 1, null)).isEqualTo("KEY_UNKNOWN");
    }

    /** The host n1 shows key 1, in a certificate if a signer is given. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            n1 KEY1                                  #   # trusted
            n1 KEY2; n1 KEY1                         #   # trusted
            ; n1 KEY2                                #   # KEY_CHANGED:2
            n1 ssh-rsa AAAA                          #   # KEY_UNKNOWN
            n*,!n1 KEY1                              #   # KEY_UNKNOWN
            !n1,n1 KEY1                              #   # KEY_UNKNOWN
            !n2 KEY1                                 #   # KEY_UNKNOWN
            n1 KEY1; @revoked * KEY1                 #   # KEY_REVOKED:2
            n1 KEY1; @revoked * KEY2                 #   # trusted
            n1 KEY1; @revoked *,!n1 KEY1             #   # trusted
            @cert-authority n* KEY9                  # 9 # trusted
            @cert-authority n* KEY9                  # 8 # KEY_UNKNOWN
            @cert-authority gpu* KEY9                # 9 # KEY_UNKNOWN
            @cert-authority * KEY1                   #   # KEY_UNKNOWN
            n1 KEY9                                  # 9 # KEY_CHANGED:1
            @cert-authority * KEY9; @revoked * KEY9  # 9 # KEY_REVOKED:2
            @cert-authority * KEY9; @revoked * KEY1  # 9 # KEY_REVOKED:2
            @unheard-of n1 KEY1                      #   # KEY_UNKNOWN
            |1|damaged KEY1; |1| KEY1; n1; @revoked  #   # KEY_UNKNOWN
            """)
    void judgesAKey(String lines, Integer signer, String expected) throws IOException {
        assertThat(verdict(write(lines.replace(';', '\n')), "n1", 22, 1, signer))
                .isEqualTo(expected);
    }

    @Test
    void asksForTheKeyTypesThatItCanCheck() throws IOException {
        Path file = write("n1 ssh-rsa AAAA\n@revoked n1 KEY1\n@cert-authority * KEY9\n");

        assertThat(read(file).of("n1", 22).algorithms())
                .startsWith("ssh-ed25519-cert-v01@openssh.com")
                .endsWith("rsa-sha2-512", "rsa-sha2-256")
                .doesNotContain(TYPE, "ssh-rsa");
    }

    private static void assertAgreesWithSshKeygen(Path file, String name, int port) throws Exception {
        String found = sshKeygen("-F", port == 22 ? name : "[" + name + "]:" + port, "-f", file.toString());
        KnownHosts.Trust trust = read(file).of(name, port);
        for (String[] kind : new String[][] {{"", ""}, {"@revoked", "REVOKED"}, {"@cert-authority", "CA"}}) {
            List<String> places = Pattern.compile("found: line (\\d+) " + kind[1] + "\n")
                    .matcher(found)
                    .results()
                    .map(match -> file + ":" + match.group(1))
                    .toList();
            assertThat(trust.places(kind[0]))
                    .as("%s port %d in%n%s", name, port, Files.readString(file))
                    .isEqualTo(places);
        }
    }

    private static String hosts(Random random) {
        var hosts = new StringBuilder();
        for (int i = random.nextInt(3); i >= 0; i--) {
            String name = pick(random, random.nextBoolean() ? NAMES : PATTERNS);
            hosts.append(pick(random, "", "", "", "!") + pick(random, name, name, "[" + name + "]:2222"))
                    .append(i > 0 ? "," : "");
        }
        return hosts.toString();
    }

    private static String verdict(Path file, String host, int port, int key, Integer signer) {
        try {
            read(file).of(host, port).check(TYPE, key(key), signer == null ? null : key(signer));
            return "trusted";
        } catch (LoginFailure failure) {
            int place = failure.detail().indexOf(file + ":");
            return failure.kind()
                    + (place < 0
                            ? ""
                            : failure.detail().substring(place + file.toString().length()));
        }
    }

    private Path write(String text) throws IOException {
        String keys =
                Pattern.compile("KEY(\\d)").matcher(text).replaceAll(key -> entry(Integer.parseInt(key.group(1))));
        return Files.writeString(folder.resolve("known_hosts"), keys);
    }

    private static KnownHosts read(Path file) {
        return new KnownHosts(List.of(file.toString(), file + ".missing"));
    }

    private static String entry(int number) {
        return TYPE + " " + Base64.getEncoder().encodeToString(key(number));
    }

    /** Any 32 bytes make an Ed25519 public key. */
    private static byte[] key(int number) {
        return ("\0\0\0\13" + TYPE + "\0\0\0\40" + "%032d".formatted(number)).getBytes(UTF_8);
    }

    private static String sshKeygen(String... arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder("ssh-keygen").redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        Process process = builder.start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isIn(0, 1);
        return printed;
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
