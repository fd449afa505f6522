package jrun.bootstrap.ssh;

import com.hierynomus.sshj.userauth.certificate.Certificate;
import java.security.PublicKey;
import java.util.List;
import jrun.model.hosts.LoginFailure;
import net.schmizz.sshj.common.Buffer;
import net.schmizz.sshj.common.KeyType;
import net.schmizz.sshj.transport.verification.HostKeyVerifier;
import org.jspecify.annotations.Nullable;

/**
 * Checks one connection's host key against {@link KnownHosts}. It keeps the reason for a refusal, because sshj takes
 * only a yes or no.
 */
final class HostKeyCheck implements HostKeyVerifier {
    private static final long HOST_CERTIFICATE = 2;

    private final KnownHosts.Trust trust;
    private volatile @Nullable LoginFailure failure;

    HostKeyCheck(KnownHosts.Trust trust) {
        this.trust = trust;
    }

    @Nullable
    LoginFailure failure() {
        return failure;
    }

    @Override
    public List<String> findExistingAlgorithms(String host, int port) {
        return trust.algorithms();
    }

    @Override
    public boolean verify(String host, int port, PublicKey shown) {
        PublicKey key = shown;
        byte[] authority = null;
        if (shown instanceof Certificate<?> certificate) {
            key = certificate.getKey();
            // sshj has checked the signature, names and dates, but would take a user's certificate for a host's.
            if (certificate.getType() == HOST_CERTIFICATE
                    && certificate.getCritOptions().isEmpty()) {
                authority = certificate.getSignatureKey();
            }
        }
        try {
            byte[] blob = new Buffer.PlainBuffer().putPublicKey(key).getCompactData();
            trust.check(KeyType.fromKey(key).toString(), blob, authority);
            return true;
        } catch (LoginFailure untrusted) {
            failure = untrusted;
            return false;
        }
    }
}
