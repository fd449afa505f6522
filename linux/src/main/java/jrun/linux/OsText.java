package jrun.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;

/**
 * Arguments, variables and paths are bytes to Linux, and must reach a rank unchanged. jrun holds them as strings in
 * which a byte that is not UTF-8 stands as one lone surrogate, so that encoding gives the same bytes back.
 */
public final class OsText {
    private static final int ESCAPE = 0xDC00;

    private OsText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\uFFFD') < 0) {
            return text;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (ESCAPE | (in.get() & 0xFF)));
        }
        return out.flip().toString();
    }

    public static byte[] encode(String text) {
        byte[] plain = text.getBytes(UTF_8);
        if (text.equals(new String(plain, UTF_8))) {
            return plain;
        }
        var out = new ByteArrayOutputStream();
        for (int point : text.codePoints().toArray()) {
            if ((point & ~0xFF) == ESCAPE) {
                out.write(point);
            } else {
                out.writeBytes(Character.toString(point).getBytes(UTF_8));
            }
        }
        return out.toByteArray();
    }

    /** Splits NUL-terminated strings, as /proc/PID/cmdline and environ hold them. */
    public static List<String> splitAtNul(byte[] bytes) {
        var words = new ArrayList<String>();
        int start = 0;
        for (int i = 0; i < bytes.length; i++) {
            if (bytes[i] == 0) {
                words.add(decode(bytes, start, i - start));
                start = i + 1;
            }
        }
        return words;
    }
}
