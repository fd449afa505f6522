package jrun.coordinator.control;

import java.nio.ByteBuffer;
import jrun.linux.Installation;
import jrun.linux.OsText;

/** Puts the sender's build and a NUL before a message. That much never changes, because builds can differ. */
public record VersionedMessage(String build, ByteBuffer message) {
    public static byte[] seal(byte[] message) {
        byte[] build = OsText.encode(Installation.build() + "\0");
        return ByteBuffer.allocate(build.length + message.length)
                .put(build)
                .put(message)
                .array();
    }

    public static VersionedMessage open(byte[] bytes) {
        int end = 0;
        while (end < bytes.length && bytes[end] != 0) {
            end++;
        }
        return new VersionedMessage(
                OsText.decode(bytes, 0, end), ByteBuffer.wrap(bytes).position(Math.min(end + 1, bytes.length)));
    }

    public boolean isOfThisBuild() {
        return build.equals(Installation.build());
    }
}
