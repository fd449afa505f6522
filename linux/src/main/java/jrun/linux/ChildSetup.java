package jrun.linux;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** The steps between clone and exec, which change the child and never this process. */
final class ChildSetup implements AutoCloseable {
    private static final int O_PATH = 0x200000;
    private static final int F_SETFD = 2;
    private static final int FD_CLOEXEC = 1;
    private static final int SYS_RT_SIGACTION = CallChain.X86 ? 13 : 134;
    private static final int SYS_CLOSE_RANGE = 436;
    private static final int LAST_FD = Integer.MAX_VALUE;
    private static final boolean HAS_CLOSE_RANGE = Libc.call("syscall", SYS_CLOSE_RANGE, LAST_FD, LAST_FD, 0) == 0;
    private static final long CHANGED_SIGNALS = changedSignals();

    private final CallChain chain = new CallChain();
    private final List<NativeBuffer> buffers = new ArrayList<>();
    private int directoryFd = -1;

    /** Gives the pid. It blocks for as long as the file systems of the directory and the program do. */
    int start(
            String path,
            List<String> argv,
            Map<String, String> environment,
            String directory,
            int[] descriptors,
            ChildAttributes attributes) {
        // A chain cannot report that chdir has failed. Opening DIR/. fails in the same cases.
        directoryFd =
                Libc.require("open", keep(NativeBuffer.string(directory + "/.")).address(), O_PATH | Fd.CLOEXEC);
        chain.add("setsid");
        chain.add("fchdir", directoryFd);
        inheritOnly(descriptors);
        resetSignals();
        apply(attributes);
        var variables = new ArrayList<String>();
        environment.forEach((name, value) -> variables.add(name + "=" + value));
        return chain.exec(
                keep(NativeBuffer.string(path)),
                keep(NativeBuffer.strings(argv)),
                keep(NativeBuffer.strings(variables)));
    }

    @Override
    public void close() {
        buffers.forEach(NativeBuffer::close);
        Fd.close(directoryFd);
    }

    private void inheritOnly(int[] descriptors) {
        for (int i = 0; i < descriptors.length; i++) {
            chain.add("dup2", descriptors[i], i < 3 ? i : Child.EXTRA_DESCRIPTOR);
        }
        boolean extra = descriptors.length > 3;
        if (extra && descriptors[3] == Child.EXTRA_DESCRIPTOR) {
            chain.add("fcntl", Child.EXTRA_DESCRIPTOR, F_SETFD, 0);
        }
        if (!HAS_CLOSE_RANGE) {
            // Before Linux 5.9. The JDK does not mark the descriptors that it opens.
            Proc.list("/proc/self/fd").stream()
                    .mapToInt(Integer::parseInt)
                    .filter(fd -> fd > 2)
                    .forEach(fd -> Libc.call("fcntl", fd, F_SETFD, FD_CLOEXEC));
        } else if (extra) {
            chain.add("syscall", SYS_CLOSE_RANGE, 3, Child.EXTRA_DESCRIPTOR - 1, 0);
            chain.add("syscall", SYS_CLOSE_RANGE, Child.EXTRA_DESCRIPTOR + 1, LAST_FD, 0);
        } else {
            chain.add("syscall", SYS_CLOSE_RANGE, 3, LAST_FD, 0);
        }
    }

    /** Not through libc, which refuses to touch its own two signals even if they have come to be ignored. */
    private void resetSignals() {
        long defaultAction = keep(new NativeBuffer(32)).address();
        for (long left = CHANGED_SIGNALS; left != 0; left &= left - 1) {
            chain.add("syscall", SYS_RT_SIGACTION, Long.numberOfTrailingZeros(left) + 1, defaultAction, 0, Long.BYTES);
        }
    }

    private void apply(ChildAttributes attributes) {
        if (attributes.umask() != null) {
            chain.add("umask", attributes.umask());
        }
        if (attributes.nice() != null) {
            chain.add("setpriority", 0, 0, attributes.nice());
        }
        if (attributes.cpus() != null) {
            var cpus = new BitSet();
            attributes.cpus().forEach(cpus::set);
            int size = (cpus.length() / Long.SIZE + 1) * Long.BYTES;
            NativeBuffer mask = keep(new NativeBuffer(size));
            mask.bytes().put(0, cpus.toByteArray());
            chain.add("sched_setaffinity", 0, size, mask.address());
        }
        for (ChildAttributes.Bound bound : attributes.limits()) {
            NativeBuffer values = keep(new NativeBuffer(2 * Long.BYTES));
            values.bytes().putLong(bound.soft()).putLong(bound.hard());
            chain.add("setrlimit", bound.limit().ordinal(), values.address());
        }
    }

    private NativeBuffer keep(NativeBuffer buffer) {
        buffers.add(buffer);
        return buffer;
    }

    /**
     * An ignored signal stays ignored through exec. A handled one does not, but until then a request to end the child
     * would run the JVM's handler in the memory that they share.
     */
    private static long changedSignals() {
        String status = Proc.text("/proc/self/status");
        long ending = 1L << (Signals.HUP - 1) | 1L << (Signals.INT - 1) | 1L << (Signals.TERM - 1);
        return Proc.signals(status, "SigIgn:") | (Proc.signals(status, "SigCgt:") & ending);
    }
}
