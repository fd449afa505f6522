package jrun.distribution;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.List;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.server.shell.InvertedShellWrapper;
import org.apache.sshd.server.shell.ProcessShell;

/** An SSH server on loopback for the launcher to train against, so that building needs no sshd. */
final class TrainingSshd implements AutoCloseable {
    private final SshServer server = SshServer.setUpDefaultServer();

    /** Writes the only key that it admits, and its own, into {@code home/.ssh}. */
    TrainingSshd(Path home) throws IOException, GeneralSecurityException {
        KeyPair host = KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
        KeyPair user = KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(host));
        server.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        server.setPublickeyAuthenticator((name, key, session) -> KeyUtils.compareKeys(key, user.getPublic()));
        server.setCommandFactory((channel, command) -> new InvertedShellWrapper(new ProcessShell(
                "/usr/bin/env",
                "SSH_CONNECTION=127.0.0.1 1 127.0.0.1 " + port(),
                "JRUN_JVM_OPTIONS=-Djrun.machine=far",
                "/bin/sh",
                "-c",
                command)));
        server.start();
        Path directory = Files.createDirectory(home.resolve(".ssh"));
        try (OutputStream out = Files.newOutputStream(directory.resolve("id_ed25519"))) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(user, "training", null, out);
        }
        Files.writeString(
                directory.resolve("known_hosts"),
                "[localhost]:" + port() + " " + PublicKeyEntry.toString(host.getPublic()) + "\n");
    }

    int port() {
        return server.getPort();
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
