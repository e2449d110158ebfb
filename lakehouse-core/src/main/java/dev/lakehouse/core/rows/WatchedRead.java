package dev.lakehouse.core.rows;

import dev.lakehouse.LakeEvent;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.flow.Events;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells the listeners of the start and of the end of one read. */
final class WatchedRead {
    private final Events events;
    private final String task;
    private final long id;
    private final long start = System.nanoTime();
    private final AtomicBoolean ended = new AtomicBoolean();
    private long rows;
    private long bytes;

    WatchedRead(Events events, String task) {
        this.events = events;
        this.task = task;
        this.id = events.nextId();
        events.tell(() -> new LakeEvent.ScanStarted(id, task));
    }

    BatchSource open(Supplier<BatchSource> open) {
        BatchSource source = step(open);
        Cursor<StructVector> batches = () -> {
            StructVector batch = step(source.batches()::next);
            if (batch != null) {
                rows += batch.size();
                bytes += batch.byteSize();
            }
            return batch;
        };
        return source.with(batches.onClose(source.batches()::close).onClose(() -> end(false)));
    }

    <T extends @Nullable Object> T step(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            end(true);
            throw e;
        }
    }

    void end(boolean failed) {
        if (!ended.getAndSet(true)) {
            events.tell(() -> new LakeEvent.ScanEnded(
                    id, task, rows, bytes, Duration.ofNanos(System.nanoTime() - start), failed));
        }
    }
}
