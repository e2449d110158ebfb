package dev.lakehouse.core.stream;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.CancelledException;
import dev.lakehouse.Commit;
import dev.lakehouse.InvalidInputException;
import dev.lakehouse.StreamWriter;
import dev.lakehouse.core.column.StructBuilder;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.commit.Advance;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.flow.Workers;
import dev.lakehouse.core.mapping.ObjectBatches;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The {@link StreamWriter} of this library. Callers turn rows into batches, and a thread of its own, which runs while there are any, stores them. */
final class Intake implements StreamWriter {
    /** The batches that wait for that thread take this part of the memory budget. */
    private static final int WAITING_DIVISOR = 16;

    private static final int MAX_SEGMENTS = 3;
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;

    /** How soon the thread notices that the lakehouse has been closed. */
    private static final Duration CLOSE_CHECK = Duration.ofMillis(100);

    private final StreamSettings settings;
    private final SegmentWriter writer;
    private final Workers workers;
    private final ObjectBatches converter;
    private final StructBuilder batch;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** The first is being stored. Only the last can still be open. */
    private final Deque<Segment> segments = new ArrayDeque<>();

    /** The threads to which the failure has been thrown. */
    private final Set<Thread> told = ConcurrentHashMap.newKeySet();

    private long waitingBytes;
    private @Nullable Thread thread;
    private @Nullable Throwable failure;
    private boolean closed;

    Intake(StreamSettings settings, SegmentWriter writer) {
        this.settings = settings;
        this.writer = writer;
        this.workers = settings.context().workers();
        Schema schema = writer.table().metadata().schema();
        this.converter = settings.context().rows().mappers().converter(schema);
        this.batch = new StructBuilder(schema.asStruct());
    }

    @Override
    public CompletableFuture<Commit> write(Object row) {
        return take(requireNonNull(row, "row"), null);
    }

    @Override
    public CompletableFuture<Commit> write(Object row, String position) {
        Advance.checkPosition(position);
        return take(requireNonNull(row, "row"), position);
    }

    @Override
    public CompletableFuture<Commit> skipTo(String position) {
        Advance.checkPosition(position);
        return take(null, position);
    }

    private CompletableFuture<Commit> take(@Nullable Object row, @Nullable String position) {
        lock.lock();
        try {
            awaitRoom();
            if (row != null) {
                converter.addOrRefuse(batch, row);
            }
            Segment segment = isOpen() ? segments.getLast() : begin();
            if (position != null) {
                segment.position = position;
            }
            if (batch.size() <= ROWS_BETWEEN_SIZE_CHECKS || batch.size() % ROWS_BETWEEN_SIZE_CHECKS == 0) {
                measure(segment);
            }
            return segment.outcome;
        } finally {
            lock.unlock();
        }
    }

    private boolean isOpen() {
        return !segments.isEmpty() && !segments.getLast().sealed;
    }

    /** The writer's own thread, which may run what depends on a commit, would wait for itself. */
    private void awaitRoom() {
        for (checkUsable(); isFull() && !Thread.currentThread().equals(thread); checkUsable()) {
            try {
                changed.await();
            } catch (InterruptedException e) {
                throw Cancellation.interrupted(e);
            }
        }
    }

    private boolean isFull() {
        return waitingBytes > workers.memory() / WAITING_DIVISOR || (!isOpen() && segments.size() >= MAX_SEGMENTS);
    }

    private void checkUsable() {
        checkNotFailed();
        if (closed) {
            throw new InvalidInputException("The stream " + settings.source() + " is closed. Open another.");
        }
    }

    private void checkNotFailed() {
        if (failure != null) {
            told.add(Thread.currentThread());
            throw Failures.rethrow(failure);
        }
    }

    private Segment begin() {
        workers.checkOpen();
        segments.add(new Segment());
        if (thread == null) {
            thread = workers.newThread("lakehouse-stream", this::store);
            thread.start();
        }
        return segments.getLast();
    }

    private void measure(Segment open) {
        long batchBytes = batch.byteSize();
        if (open.bytes + batchBytes >= settings.bytes()) {
            seal();
        } else if (batch.size() >= BatchSource.BATCH_ROWS || batchBytes >= BatchSource.batchBytes(workers)) {
            handOver(open);
        }
    }

    private void handOver(Segment open) {
        if (batch.size() > 0) {
            StructVector rows = batch.build();
            open.waiting.add(rows);
            open.bytes += rows.byteSize();
            waitingBytes += rows.byteSize();
        }
        changed.signalAll();
    }

    private void seal() {
        if (isOpen()) {
            segments.getLast().sealed = true;
            handOver(segments.getLast());
        }
    }

    private void store() {
        for (Segment segment = nextSegment(); segment != null; segment = nextSegment()) {
            Segment storing = segment;
            Commit commit;
            try {
                commit = writer.write(() -> nextBatch(storing), () -> Optional.ofNullable(storing.position));
            } catch (RuntimeException | Error e) {
                fail(e);
                return;
            }
            locked(segments::removeFirst);
            segment.outcome.succeed(commit);
        }
    }

    private @Nullable Segment nextSegment() {
        return locked(() -> {
            if (segments.isEmpty()) {
                thread = null;
            }
            return segments.peekFirst();
        });
    }

    private @Nullable StructVector nextBatch(Segment segment) {
        return locked(() -> {
            while (true) {
                long left = TimeUnit.NANOSECONDS.convert(settings.age()) - (System.nanoTime() - segment.startedAt);
                if (left <= 0 && !segment.sealed) {
                    seal();
                }
                StructVector rows = segment.waiting.poll();
                if (rows != null || segment.sealed) {
                    waitingBytes -= rows == null ? 0 : rows.byteSize();
                    return rows;
                }
                workers.checkOpen();
                try {
                    changed.awaitNanos(Math.min(left, CLOSE_CHECK.toNanos()));
                } catch (InterruptedException e) {
                    throw Cancellation.interrupted(e);
                }
            }
        });
    }

    private void fail(Throwable cause) {
        List<Segment> lost = locked(() -> {
            failure = cause;
            List<Segment> all = List.copyOf(segments);
            segments.clear();
            return all;
        });
        lost.forEach(segment -> segment.outcome.fail(cause));
    }

    private <T extends @Nullable Object> T locked(Supplier<T> change) {
        lock.lock();
        try {
            return change.get();
        } finally {
            changed.signalAll();
            lock.unlock();
        }
    }

    @Override
    public Optional<String> position() {
        return writer.position();
    }

    @Override
    public void flush() {
        finish(false);
    }

    /** A try with resources cannot take the same exception from its body and from here. */
    @Override
    public void close() {
        if (!told.contains(Thread.currentThread())) {
            finish(true);
        }
    }

    private void finish(boolean closing) {
        Segment last = locked(() -> {
            if (Thread.currentThread().equals(thread)) {
                throw new InvalidInputException(
                        "What depends on a stream's commit cannot flush or close it, since that runs on the stream's own thread.");
            }
            closed |= closing;
            checkNotFailed();
            seal();
            return segments.peekLast();
        });
        try {
            if (last != null) {
                last.outcome.get();
            }
        } catch (ExecutionException e) {
            checkNotFailed();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancelledException(
                    "The wait for the stream's commit was interrupted. The commit goes on, and position() tells how far it has come.",
                    e);
        }
    }

    @Override
    public String toString() {
        return "Stream " + settings.source() + " into " + writer.table().name();
    }
}
