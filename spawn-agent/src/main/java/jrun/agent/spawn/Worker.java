package jrun.agent.spawn;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jrun.linux.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * Does one job's blocking work, such as looking at the user's files, in order and off the agent's loop. A dead file
 * server then holds up that job alone. Call it on the loop, where the results arrive too.
 */
public final class Worker {
    private static final Executor THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("job worker").factory());

    private final EventLoop loop;
    private final ArrayDeque<Runnable> queue = new ArrayDeque<>();
    private int unanswered;
    private long answered;

    public Worker(EventLoop loop) {
        this.loop = loop;
    }

    /** Once the work is over, {@code then} gets a supplier that gives its result or throws what it threw. */
    public <T> void run(Supplier<T> work, Consumer<Supplier<T>> then) {
        var task = new Task<>(work);
        Runnable answer = loop.inherit(() -> {
            unanswered--;
            answered++;
            then.accept(task);
        });
        unanswered++;
        boolean idle;
        synchronized (queue) {
            idle = queue.isEmpty();
            queue.add(() -> {
                task.perform();
                loop.execute(answer);
            });
        }
        if (idle) {
            try {
                THREADS.execute(this::drain);
            } catch (OutOfMemoryError noThread) {
                // The user's limit on processes is reached, and the work may be what reports that.
                drain();
            }
        }
    }

    public boolean isBusy() {
        return unanswered > 0;
    }

    /** Grows as long as the work gets on. */
    public long progress() {
        return answered;
    }

    private void drain() {
        Runnable next;
        synchronized (queue) {
            next = queue.peek();
        }
        while (next != null) {
            next.run();
            synchronized (queue) {
                queue.remove();
                next = queue.peek();
            }
        }
    }

    private static final class Task<T> implements Supplier<T> {
        private final Supplier<T> work;
        private @Nullable T result;
        private @Nullable RuntimeException failure;

        Task(Supplier<T> work) {
            this.work = work;
        }

        void perform() {
            try {
                result = work.get();
            } catch (RuntimeException thrown) {
                failure = thrown;
            } catch (Error thrown) {
                failure = new IllegalStateException(thrown);
            }
        }

        @Override
        public T get() {
            if (failure != null) {
                throw failure;
            }
            return Objects.requireNonNull(result);
        }
    }
}
