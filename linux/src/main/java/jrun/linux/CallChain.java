package jrun.linux;

import java.util.ArrayList;
import java.util.List;

/**
 * Makes a new process run a list of libc calls, the last of which is execve.
 *
 * <p>posix_spawn cannot set a child's limits, umask, priority or processors, and no Java code may run between a fork
 * and an exec. So each call is laid out beforehand as a makecontext(3) context that is linked to the next, and clone(2)
 * starts the child in the first. As with posix_spawn, the child shares this process's memory until it execs, and the
 * calling thread waits for that. A chain cannot branch, so only the result of execve is seen.
 */
final class CallChain {
    static final boolean X86 = "amd64".equals(System.getProperty("os.arch"));
    private static final int CLONE_VM = 0x100;
    private static final int CLONE_VFORK = 0x4000;
    private static final int SIGCHLD = 17;

    // The layout of ucontext_t on x86-64 and on AArch64.
    private static final int CONTEXT_SIZE = X86 ? 1024 : 4608;
    private static final int LINK = 8;
    private static final int STACK_BASE = 16;
    private static final int STACK_SIZE = 32;
    private static final int SIGNAL_MASK = X86 ? 296 : 40;

    /** The calls share one stack. Each begins a frame higher than the one before, so it overwrites only used frames. */
    private static final int STACK = 16 << 10;

    private static final int FRAME = 128;

    /** Every context starts as a copy of this one. The copies point into it, so it is never freed. */
    private static final NativeBuffer ORIGINAL = new NativeBuffer(CONTEXT_SIZE);

    private static final byte[] TEMPLATE = new byte[CONTEXT_SIZE];

    static {
        Libc.require("getcontext", ORIGINAL.address());
        ORIGINAL.bytes().get(0, TEMPLATE);
    }

    private record Call(String function, long[] arguments) {}

    private final List<Call> calls = new ArrayList<>();

    /** A call has up to five arguments. What they point to has to last until {@link #exec} returns. */
    void add(String function, long... arguments) {
        calls.add(new Call(function, arguments));
    }

    /** Runs the chain and then the program, which starts with no signal blocked. Gives the pid. */
    int exec(NativeBuffer path, NativeBuffer argv, NativeBuffer environment) {
        try (var error = new NativeBuffer(Integer.BYTES)) {
            int exec = calls.size();
            add("execve", path.address(), argv.address(), environment.address());
            // The child also shares this thread's errno.
            add("memcpy", error.address(), Libc.invoke(Libc.function("__errno_location")), Integer.BYTES);
            add("_exit", 127);
            int pid = run(exec);
            if (error.bytes().getInt(0) != 0) {
                Libc.call("waitpid", pid, 0, 0);
                throw new SystemCallException("execve", error.bytes().getInt(0));
            }
            return pid;
        }
    }

    private int run(int unblockedCall) {
        int stack = calls.size() * CONTEXT_SIZE;
        try (var memory = new NativeBuffer(stack + STACK + (calls.size() + 1) * FRAME)) {
            for (int i = 0; i < calls.size(); i++) {
                int at = i * CONTEXT_SIZE;
                memory.bytes()
                        .put(at, TEMPLATE)
                        .putLong(at + LINK, memory.address() + at + CONTEXT_SIZE)
                        .putLong(at + STACK_BASE, memory.address() + stack)
                        .putLong(at + STACK_SIZE, STACK + (i + 1L) * FRAME)
                        .putLong(at + SIGNAL_MASK, i == unblockedCall ? 0 : -1);
                makeContext(memory.address() + at, calls.get(i));
            }
            long first = Libc.function("setcontext").address();
            return Libc.require(
                    "clone",
                    first,
                    memory.address() + stack + STACK,
                    CLONE_VM | CLONE_VFORK | SIGCHLD,
                    memory.address());
        }
    }

    private static void makeContext(long context, Call call) {
        long[] words = new long[3 + call.arguments.length];
        words[0] = context;
        words[1] = Libc.function(call.function).address();
        words[2] = call.arguments.length;
        System.arraycopy(call.arguments, 0, words, 3, call.arguments.length);
        Libc.invoke(Libc.function("makecontext"), words);
    }
}
