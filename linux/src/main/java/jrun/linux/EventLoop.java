package jrun.linux;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for descriptors, timers and tasks. Only {@link #execute} may be called from another thread. A
 * callback can run when its descriptor is not ready after all, so descriptors must not block.
 */
public final class EventLoop implements Executor {
    private static final int IN = 1;
    private static final int OUT = 4;
    private static final int ADD = 1;
    private static final int DELETE = 2;
    private static final int MODIFY = 3;
    private static final int BATCH = 256;
    // struct epoll_event is packed on x86-64 alone.
    private static final int DATA_OFFSET = "amd64".equals(System.getProperty("os.arch")) ? 4 : 8;
    private static final int EVENT_SIZE = DATA_OFFSET + 8;

    private final int epoll = Libc.require("epoll_create1", Fd.CLOEXEC);
    private final int wakeUp = Libc.require("eventfd", 0, Fd.CLOEXEC | Fd.NONBLOCK);
    private final Map<Integer, Runnable> readers = new HashMap<>();
    private final Map<Integer, Runnable> writers = new HashMap<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
    private final ArrayDeque<Runnable> posted = new ArrayDeque<>();
    private final byte[] readBuffer = new byte[Fd.CHUNK];
    private boolean stopped;
    private @Nullable Consumer<RuntimeException> onBug;

    /** A task that waits for its time. */
    public final class Timer implements Comparable<Timer> {
        private final long dueNanos;
        private final Runnable task;

        private Timer(long dueNanos, Runnable task) {
            this.dueNanos = dueNanos;
            this.task = task;
        }

        public void cancel() {
            timers.remove(this);
        }

        @Override
        public int compareTo(Timer other) {
            return Long.signum(dueNanos - other.dueNanos);
        }
    }

    /**
     * Runs a task now. What it throws goes to {@code handler}, and so does what any callback that it sets up throws.
     */
    public void guard(Consumer<RuntimeException> handler, Runnable task) {
        Consumer<RuntimeException> outer = onBug;
        onBug = handler;
        try {
            task.run();
        } catch (RuntimeException bug) {
            handler.accept(bug);
        } finally {
            onBug = outer;
        }
    }

    /** Puts a task under the present {@link #guard}, for another thread to hand to {@link #execute} later. */
    public Runnable inherit(Runnable task) {
        Consumer<RuntimeException> handler = onBug;
        return handler == null ? task : () -> guard(handler, task);
    }

    /** Sets what runs when the descriptor can be read or has ended; null stops that. */
    public void onReadable(int fd, @Nullable Runnable callback) {
        watch(readers, fd, callback);
    }

    public void onWritable(int fd, @Nullable Runnable callback) {
        watch(writers, fd, callback);
    }

    /** Stops watching the descriptor and closes it. */
    public void close(int fd) {
        onReadable(fd, null);
        onWritable(fd, null);
        Fd.close(fd);
    }

    public Timer after(long millis, Runnable task) {
        var timer = new Timer(System.nanoTime() + millis * 1_000_000, inherit(task));
        timers.add(timer);
        return timer;
    }

    /** Runs a task before the loop next waits, so that one round's work can be sent in one piece. */
    public void defer(Runnable task) {
        deferred.add(inherit(task));
    }

    /** Runs a task on the loop's thread, unless the loop has stopped. */
    @Override
    public void execute(Runnable task) {
        synchronized (posted) {
            if (!stopped) {
                posted.add(task);
                if (posted.size() == 1) {
                    Libc.call("eventfd_write", wakeUp, 1);
                }
            }
        }
    }

    public void stop() {
        synchronized (posted) {
            stopped = true;
        }
    }

    /** Runs until {@link #stop}. */
    public void run() {
        onReadable(wakeUp, this::takePosted);
        try (var events = new NativeBuffer(BATCH * EVENT_SIZE)) {
            runDeferred();
            while (!stopped) {
                int count = Libc.require("epoll_wait", epoll, events.address(), BATCH, millisToWait());
                for (int i = 0; i < count; i++) {
                    int ready = events.bytes().getInt(i * EVENT_SIZE);
                    int fd = events.bytes().getInt(i * EVENT_SIZE + DATA_OFFSET);
                    // An error or hang-up concerns both directions.
                    dispatch(writers, fd, ready != IN);
                    dispatch(readers, fd, ready != OUT);
                }
                while (!timers.isEmpty() && millisToWait() == 0) {
                    timers.remove().task.run();
                }
                runDeferred();
                Heap.keepSmall();
            }
        } finally {
            stop();
            Fd.close(wakeUp);
            Fd.close(epoll);
        }
    }

    byte[] readBuffer() {
        return readBuffer;
    }

    private static void dispatch(Map<Integer, Runnable> callbacks, int fd, boolean ready) {
        Runnable callback = ready ? callbacks.get(fd) : null;
        if (callback != null) {
            callback.run();
        }
    }

    private void runDeferred() {
        while (!deferred.isEmpty()) {
            deferred.remove().run();
        }
    }

    private void takePosted() {
        Fd.read(wakeUp, readBuffer, 0, 8);
        synchronized (posted) {
            deferred.addAll(posted);
            posted.clear();
        }
    }

    private long millisToWait() {
        Timer next = timers.peek();
        return next == null ? -1 : Math.clamp(Math.ceilDiv(next.dueNanos - System.nanoTime(), 1_000_000), 0, 3_600_000);
    }

    private void watch(Map<Integer, Runnable> callbacks, int fd, @Nullable Runnable callback) {
        int before = interest(fd);
        if (callback == null) {
            callbacks.remove(fd);
        } else {
            callbacks.put(fd, inherit(() -> {
                try {
                    callback.run();
                } catch (RuntimeException bug) {
                    // The descriptor is still ready, so the callback would fail again at once.
                    watch(callbacks, fd, null);
                    throw bug;
                }
            }));
        }
        int now = interest(fd);
        if (now != before) {
            try (var event = new NativeBuffer(EVENT_SIZE)) {
                event.bytes().putInt(0, now).putInt(DATA_OFFSET, fd);
                int change = before == 0 ? ADD : MODIFY;
                Libc.require("epoll_ctl", epoll, now == 0 ? DELETE : change, fd, event.address());
            }
        }
    }

    private int interest(int fd) {
        return (readers.containsKey(fd) ? IN : 0) | (writers.containsKey(fd) ? OUT : 0);
    }
}
