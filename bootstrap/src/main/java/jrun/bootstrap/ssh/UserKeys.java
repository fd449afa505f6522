package jrun.bootstrap.ssh;

import com.hierynomus.sshj.userauth.agent.AgentProxy;
import com.hierynomus.sshj.userauth.agent.AuthAgent;
import com.hierynomus.sshj.userauth.agent.UnixSocketAgentConnection;
import com.hierynomus.sshj.userauth.keyprovider.OpenSSHKeyV1KeyFile;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jrun.model.hosts.LoginFailure;
import net.schmizz.sshj.SSHClient;
import net.schmizz.sshj.userauth.UserAuthException;
import net.schmizz.sshj.userauth.keyprovider.FileKeyProvider;
import net.schmizz.sshj.userauth.keyprovider.KeyFormat;
import net.schmizz.sshj.userauth.keyprovider.KeyPairWrapper;
import net.schmizz.sshj.userauth.keyprovider.KeyProvider;
import net.schmizz.sshj.userauth.keyprovider.KeyProviderUtil;
import net.schmizz.sshj.userauth.keyprovider.PKCS8KeyFile;
import net.schmizz.sshj.userauth.method.AuthMethod;
import net.schmizz.sshj.userauth.method.AuthPublickey;
import org.jspecify.annotations.Nullable;

/** The keys that ssh tries by default: ssh-agent's, then the files in ~/.ssh that need no passphrase. */
final class UserKeys {
    private final @Nullable String agentSocket;
    private final List<KeyProvider> files = new ArrayList<>();
    private final List<String> names = new ArrayList<>();

    UserKeys(String sshDirectory, @Nullable String agentSocket) {
        this.agentSocket = agentSocket;
        for (String name : List.of("id_ed25519", "id_ecdsa", "id_rsa")) {
            var file = new File(sshDirectory, name);
            if (file.exists()) {
                load(file);
            }
        }
    }

    void authenticate(SSHClient client, String user) throws IOException, LoginFailure {
        var methods = new ArrayList<AuthMethod>();
        try (AgentProxy agent = openAgent()) {
            if (agent != null) {
                methods.addAll(AuthAgent.fromIdentities(agent));
            }
            int fromAgent = methods.size();
            files.forEach(key -> methods.add(new AuthPublickey(key)));
            try {
                client.auth(user, methods);
            } catch (UserAuthException denied) {
                throw new LoginFailure(
                        LoginFailure.Cause.DENIED,
                        "as " + user + ", with " + fromAgent + " keys from ssh-agent and "
                                + (names.isEmpty()
                                        ? "no key file that works without a passphrase"
                                        : String.join(", ", names)));
            }
        }
    }

    private @Nullable AgentProxy openAgent() {
        try {
            return agentSocket == null ? null : new AgentProxy(new UnixSocketAgentConnection(agentSocket));
        } catch (IOException | IllegalArgumentException stale) {
            return null;
        }
    }

    private void load(File file) {
        try {
            FileKeyProvider key = KeyProviderUtil.detectKeyFileFormat(file) == KeyFormat.OpenSSHv1
                    ? new OpenSSHKeyV1KeyFile()
                    : new PKCS8KeyFile();
            key.init(file);
            // Read now and once: the provider reads lazily, and is not safe for threads.
            files.add(new KeyPairWrapper(key.getPublic(), key.getPrivate()));
            names.add(file.getPath());
        } catch (IOException | RuntimeException | NoClassDefFoundError unusable) {
            // Most often it has a passphrase, and ssh-agent holds it.
        }
    }
}
