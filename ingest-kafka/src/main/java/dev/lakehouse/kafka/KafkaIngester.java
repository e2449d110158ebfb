package dev.lakehouse.kafka;

import dev.lakehouse.CancelledException;
import dev.lakehouse.LakehouseException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A running {@link KafkaIngest}. It is thread-safe, and keeps the JVM alive until it fails or is closed. */
public final class KafkaIngester implements AutoCloseable {
    private final KafkaIngest ingest;
    private final Consumption consumption;
    private final Thread thread;
    private final AtomicBoolean reported = new AtomicBoolean();
    private volatile @Nullable LakehouseException failure;

    KafkaIngester(KafkaIngest ingest, Consumption consumption) {
        this.ingest = ingest;
        this.consumption = consumption;
        this.thread = new Thread(this::run, "lakehouse-kafka-" + ingest.table());
        thread.setDaemon(false);
        thread.start();
    }

    private void run() {
        try {
            consumption.run();
        } catch (LakehouseException e) {
            failure = e;
        } catch (RuntimeException | Error e) {
            failure = new LakehouseException("Could not ingest " + ingest + ": " + e, e);
        }
    }

    /** Returns what has stopped the ingester, if anything has. */
    public Optional<LakehouseException> failure() {
        return Optional.ofNullable(failure);
    }

    /** Waits until the ingester has been closed, or throws what has stopped it. */
    public void await() {
        await(ChronoUnit.FOREVER.getDuration());
    }

    /** Waits as {@link #await()} does, but no longer than a limit, and tells whether the ingester has ended. */
    public boolean await(Duration limit) {
        boolean ended = join(limit);
        LakehouseException cause = failure;
        if (cause != null) {
            reported.set(true);
            throw cause;
        }
        return ended;
    }

    /** Commits the messages that wait, and disconnects. It throws a failure that no call has thrown yet. Close the lakehouse afterwards. */
    @Override
    public void close() {
        consumption.stop();
        join(ChronoUnit.FOREVER.getDuration());
        LakehouseException cause = failure;
        if (cause != null && !reported.getAndSet(true)) {
            throw cause;
        }
    }

    private boolean join(Duration limit) {
        try {
            TimeUnit.MILLISECONDS.timedJoin(thread, TimeUnit.MILLISECONDS.convert(limit));
            return !thread.isAlive();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException("Interrupted while waiting for the ingester of " + ingest + ".", e);
        }
    }

    @Override
    public String toString() {
        return "Ingester of " + ingest;
    }
}
