package jrun.protocol.wire;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-GCM for one direction of one connection. The IV counts frames, so none can be dropped, moved or repeated. */
final class FrameCipher {
    private static final int TAG_SIZE = 16;

    private final Cipher cipher;
    private final SecretKeySpec key;
    private long frames;

    /** Both ends' nonces go into the key, so a recorded connection is of no use to either side of a later one. */
    FrameCipher(byte[] secret, byte[] greeting, byte[] challenge, boolean fromAgent) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret, "HmacSHA256"));
            mac.update((byte) (fromAgent ? 1 : 0));
            mac.update(greeting);
            key = new SecretKeySpec(mac.doFinal(challenge), 0, 16, "AES");
            cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException missing) {
            throw new IllegalStateException(missing);
        }
    }

    /** Gives a frame: its length, then the sealed bytes. */
    @SuppressWarnings("ByteBufferBackingArray") // Codec's buffers are whole arrays.
    byte[] close(ByteBuffer plain) {
        int length = plain.limit() + TAG_SIZE;
        byte[] frame = ByteBuffer.allocate(4 + length).putInt(length).array();
        apply(Cipher.ENCRYPT_MODE, plain.array(), plain.limit(), frame, 4);
        return frame;
    }

    /** {@code plain} has room for at least the length less the tag. */
    ByteBuffer open(byte[] sealed, int length, byte[] plain) {
        if (length < TAG_SIZE) {
            throw new ProtocolException("a frame of " + length + " bytes, which is too short to be sealed");
        }
        apply(Cipher.DECRYPT_MODE, sealed, length, plain, 0);
        return ByteBuffer.wrap(plain, 0, length - TAG_SIZE);
    }

    private void apply(int mode, byte[] in, int length, byte[] out, int outOffset) {
        byte[] iv = ByteBuffer.allocate(12).putLong(4, frames++).array();
        try {
            cipher.init(mode, key, new GCMParameterSpec(TAG_SIZE * 8, iv));
            cipher.doFinal(in, 0, length, out, outOffset);
        } catch (AEADBadTagException forged) {
            throw new ProtocolException("a frame that was not sealed with this connection's key");
        } catch (GeneralSecurityException misuse) {
            throw new IllegalStateException(misuse);
        }
    }
}
