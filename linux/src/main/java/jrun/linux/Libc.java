package jrun.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls C functions whose arguments are integers and pointers.
 *
 * <p>Linking a signature costs milliseconds at every start, so there is only one: eight longs in, a long out. Under
 * Linux's 64-bit calling conventions, a function ignores the arguments that it does not declare.
 */
public final class Libc {
    public static final int EINTR = 4;
    public static final int EAGAIN = 11;

    private static final Linker LINKER = Linker.nativeLinker();
    private static final MethodHandle CALL = LINKER.downcallHandle(
            FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Linker.Option.captureCallState("errno"));
    private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
    private static final ThreadLocal<Errno> ERRNO = ThreadLocal.withInitial(Errno::new);

    private static final class Errno {
        final ByteBuffer value = ByteBuffer.allocateDirect(8).order(ByteOrder.nativeOrder());
        final MemorySegment segment = MemorySegment.ofBuffer(value);
    }

    private Libc() {}

    /** Calls a libc function that returns an int, or -1 and errno. Gives the int or -errno, and retries on EINTR. */
    public static int call(String name, long... arguments) {
        MemorySegment function = function(name);
        while (true) {
            int result = (int) invoke(function, arguments);
            if (result != -1) {
                return result;
            }
            int errno = ERRNO.get().value.getInt(0);
            if (errno != EINTR) {
                return -errno;
            }
        }
    }

    /** Like {@link #call}, for calls that are expected to work. */
    public static int require(String name, long... arguments) {
        return check(name, call(name, arguments));
    }

    /** Throws if the result of a call is -errno. */
    public static int check(String name, int result) {
        if (result < 0) {
            throw new SystemCallException(name, -result);
        }
        return result;
    }

    /** Calls a function of any library and gives its whole return register: cast it if the function returns an int. */
    public static long invoke(MemorySegment function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 8);
        try {
            return (long)
                    CALL.invokeExact(function, ERRNO.get().segment, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
        } catch (Throwable impossible) {
            throw new LinkageError("native call failed", impossible);
        }
    }

    static String describe(int errno) {
        return MemorySegment.ofAddress(invoke(function("strerror"), errno))
                .reinterpret(Long.MAX_VALUE)
                .getString(0);
    }

    static MemorySegment function(String name) {
        return FUNCTIONS.computeIfAbsent(name, missing -> LINKER.defaultLookup()
                .find(missing)
                .orElseThrow(() -> new UnsupportedOperationException(
                        "this libc has no " + missing + "; jrun needs glibc 2.34 or later")));
    }
}
