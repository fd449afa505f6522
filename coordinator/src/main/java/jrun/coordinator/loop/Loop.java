package jrun.coordinator.loop;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jrun.linux.Heap;

/** The one thread that owns the state of the pool and its jobs. Other threads hand it tasks, which must not block. */
public final class Loop implements Executor {
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, task -> Thread.ofPlatform().daemon().name("coordinator").unstarted(task));
    private final Consumer<Throwable> onBug;

    public Loop(Consumer<Throwable> onBug) {
        this.onBug = onBug;
        thread.setRemoveOnCancelPolicy(true);
    }

    /** Runs blocking work on a thread of its own. */
    public static Thread background(String name, Runnable work) {
        return Thread.ofPlatform().daemon().name(name).start(work);
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(guarded(task));
    }

    public void after(long millis, Runnable task) {
        var _ = timer(millis, task);
    }

    public Future<?> timer(long millis, Runnable task) {
        return thread.schedule(guarded(task), millis, TimeUnit.MILLISECONDS);
    }

    /** The executor would swallow an exception, and the job would hang. */
    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
                Heap.keepSmall();
            } catch (RuntimeException | Error bug) {
                onBug.accept(bug);
            }
        };
    }
}
