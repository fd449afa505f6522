package jrun.linux;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The kernel's random bytes. SecureRandom reads the same device, after a set-up that every start would pay for. */
public final class Entropy {
    private Entropy() {}

    public static byte[] bytes(int count) {
        try (var in = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            in.readNBytes(bytes, 0, count);
            return bytes;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
