package jrun.linux;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Blocking streams over descriptors, which they own. */
public final class FdStreams {
    private FdStreams() {}

    public static InputStream input(int fd) {
        return new InputStream() {
            private boolean open = true;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (length == 0) {
                    return 0;
                }
                int count = open ? checked(Fd.read(fd, into, offset, length)) : 0;
                return count == 0 ? -1 : count;
            }

            @Override
            public void close() {
                if (open) {
                    open = false;
                    Fd.close(fd);
                }
            }
        };
    }

    public static OutputStream output(int fd) {
        return new OutputStream() {
            private boolean open = true;

            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public synchronized void write(byte[] from, int offset, int length) throws IOException {
                if (!open) {
                    throw new IOException("closed");
                }
                int done = 0;
                while (done < length) {
                    done += checked(Fd.write(fd, from, offset + done, length - done));
                }
            }

            @Override
            public synchronized void close() {
                if (open) {
                    open = false;
                    Fd.close(fd);
                }
            }
        };
    }

    private static int checked(int result) throws IOException {
        if (result < 0) {
            throw new IOException(Libc.describe(-result));
        }
        return result;
    }
}
