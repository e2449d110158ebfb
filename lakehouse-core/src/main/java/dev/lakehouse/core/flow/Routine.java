package dev.lakehouse.core.flow;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** A thread that repeats one step after pauses, until it is closed. A step that fails is logged, and made again in its turn. */
public final class Routine implements AutoCloseable {
    private final Semaphore wakeUps = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;

    public Routine(String name, Duration pause, Runnable step) {
        this.thread = new Thread(
                () -> {
                    while (!closed) {
                        try {
                            step.run();
                        } catch (RuntimeException | OutOfMemoryError e) {
                            warn(name, e);
                        }
                        rest(pause);
                    }
                },
                name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    private void warn(String name, Throwable failure) {
        if (!closed) {
            LoggerFactory.getLogger(Routine.class).warn("A step of {} failed", name, failure);
        }
    }

    private void rest(Duration pause) {
        try {
            if (wakeUps.tryAcquire(TimeUnit.NANOSECONDS.convert(pause), TimeUnit.NANOSECONDS)) {
                wakeUps.drainPermits();
            }
        } catch (InterruptedException closing) {
            closed = true;
        }
    }

    /** Cuts the pause short. */
    public void wake() {
        wakeUps.release();
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        wake();
        join(thread);
    }

    /** Waits for another thread to end, unless this one is interrupted. */
    public static void join(Thread other) {
        try {
            if (!other.equals(Thread.currentThread())) {
                other.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
