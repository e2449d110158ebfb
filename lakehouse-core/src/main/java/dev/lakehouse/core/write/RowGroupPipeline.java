package dev.lakehouse.core.write;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.parquet.codec.Workbench;
import dev.lakehouse.core.parquet.write.ChunkEncoder;
import dev.lakehouse.core.parquet.write.EncodedChunk;
import dev.lakehouse.core.parquet.write.FileLayout;
import dev.lakehouse.core.parquet.write.LeafColumn;
import dev.lakehouse.core.parquet.write.WriteSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.StructLike;

/**
 * Collects rows into row groups, encodes their columns on the workers, and writes them in order while later ones are
 * still being encoded. Closing it before {@link #finish()} deletes what it wrote.
 */
final class RowGroupPipeline implements AutoCloseable {
    /** One group is being filled, one encoded and one written. */
    private static final int GROUPS_IN_MEMORY = 3;

    /** Bounds the open files when there are many small partitions. */
    private static final int MAX_GROUPS_IN_FLIGHT = 32;

    private static final int MAX_GROUP_ROWS = 1_000_000;

    /**
     * Unless the table sets a size, a group ends once it has this many bytes and rows. Larger ones compress hardly better,
     * and live long enough for the collector to move them to the old generation.
     */
    private static final long AMPLE_BYTES = 32 << 20;

    private static final int AMPLE_ROWS = 100_000;

    /** A smaller row group is encoded by a single task. */
    private static final long MIN_PARALLEL_BYTES = 1 << 18;

    private final WriteContext context;
    private final DataFileFactory factory;
    private final FileLayout layout;
    private final LongSupplier memory;
    private final List<PartitionFiles> partitions = new ArrayList<>();
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private long bytesInFlight;
    private Executor encoders;
    private Executor writers;

    /** Completes when the current partition's last row group is written. */
    private CompletableFuture<?> lastWrite = CompletableFuture.completedFuture(null);

    private List<StructVector> group = new ArrayList<>();
    private long groupBytes;
    private int groupRows;
    private boolean finished;
    private volatile boolean abandoned;

    private record InFlight(CompletableFuture<?> written, long bytes) {}

    RowGroupPipeline(WriteContext context, DataFileFactory factory, LongSupplier memory) {
        this.context = context;
        this.factory = factory;
        this.layout = factory.layout();
        this.memory = memory;
        this.encoders = context.workers().cpu();
        this.writers = context.workers().io();
    }

    /** Adds rows. All those of one partition come in a row, with the same partition object. */
    @SuppressWarnings("ReferenceEquality")
    void add(StructLike partition, StructVector rows) {
        if (partitions.isEmpty() || current().partition() != partition) {
            endPartition();
            partitions.add(new PartitionFiles(factory, partition));
        }
        WriteSettings settings = layout.settings();
        long maxBytes = Math.min(
                Math.min(settings.rowGroupBytes(), settings.fileBytes()), memory.getAsLong() / GROUPS_IN_MEMORY);
        for (int from = 0, to; from < rows.size(); from = to) {
            // A batch is split only if it would not fit an empty group, so that pages stay as long as batches.
            to = rows.endWithin(from, rows.size(), maxBytes);
            long bytes = rows.byteSize(from, to);
            boolean ample = !settings.rowGroupBytesChosen() && groupBytes >= AMPLE_BYTES && groupRows >= AMPLE_ROWS;
            if (ample || groupBytes + bytes > maxBytes || groupRows + to - from > MAX_GROUP_ROWS) {
                submitGroup();
            }
            group.add(rows.slice(from, to));
            groupBytes += bytes;
            groupRows += to - from;
        }
    }

    /** Returns the files once they are closed. */
    List<DataFile> finish() {
        if (partitions.size() == 1 && inFlight.isEmpty() && groupBytes < MIN_PARALLEL_BYTES) {
            // Waking other threads would take as long as so small a write.
            encoders = Runnable::run;
            writers = Runnable::run;
        }
        endPartition();
        while (!inFlight.isEmpty()) {
            awaitOldest();
        }
        finished = true;
        return partitions.stream()
                .flatMap(partition -> partition.finished().stream())
                .toList();
    }

    private PartitionFiles current() {
        return partitions.get(partitions.size() - 1);
    }

    private void endPartition() {
        if (!partitions.isEmpty()) {
            submitGroup();
            track(lastWrite.thenRunAsync(current()::finishFile, writers), 0);
            lastWrite = CompletableFuture.completedFuture(null);
        }
    }

    private void submitGroup() {
        if (group.isEmpty()) {
            return;
        }
        while (!inFlight.isEmpty() && !hasRoomForGroup()) {
            awaitOldest();
        }
        PartitionFiles files = current();
        int rows = groupRows;
        EncodedChunk[] chunks = new EncodedChunk[layout.leaves().size()];
        List<CompletableFuture<?>> before = encode(group, chunks);
        before.add(lastWrite);
        lastWrite = CompletableFuture.allOf(before.toArray(CompletableFuture<?>[]::new))
                .thenRunAsync(
                        () -> {
                            checkWanted();
                            files.write(rows, List.of(chunks));
                        },
                        writers);
        track(lastWrite, groupBytes);
        group = new ArrayList<>();
        groupBytes = 0;
        groupRows = 0;
    }

    /** Room means memory for this group and the next, and workers that could use more. */
    private boolean hasRoomForGroup() {
        long enoughWork = Math.max(groupBytes, MAX_GROUPS_IN_FLIGHT * MIN_PARALLEL_BYTES)
                * context.workers().threads();
        return inFlight.size() < MAX_GROUPS_IN_FLIGHT
                && bytesInFlight + 2 * groupBytes <= memory.getAsLong()
                && bytesInFlight <= enoughWork;
    }

    /** Starts the tasks that fill in the chunks. The largest columns go first, so that none is left to run alone at the end. */
    private List<CompletableFuture<?>> encode(List<StructVector> batches, EncodedChunk[] chunks) {
        List<LeafColumn> leaves = layout.leaves();
        List<Integer> columns = IntStream.range(0, leaves.size()).boxed().toList();
        Stream<List<Integer>> tasks = Stream.of(columns);
        if (groupBytes >= MIN_PARALLEL_BYTES) {
            long[] sizes = leaves.stream()
                    .mapToLong(leaf -> leaf.values(batches.get(0)).byteSize())
                    .toArray();
            tasks = columns.stream()
                    .sorted(Comparator.comparingLong(column -> -sizes[column]))
                    .map(List::of);
        }
        return tasks.map(task -> CompletableFuture.runAsync(
                        () -> {
                            checkWanted();
                            try (Workbench bench = context.workbenches().borrow()) {
                                task.forEach(column -> chunks[column] =
                                        ChunkEncoder.encode(leaves.get(column), layout.settings(), batches, bench));
                            }
                        },
                        encoders))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private void checkWanted() {
        if (abandoned) {
            throw new java.util.concurrent.CancellationException();
        }
    }

    private void track(CompletableFuture<?> written, long bytes) {
        inFlight.add(new InFlight(written, bytes));
        bytesInFlight += bytes;
    }

    private void awaitOldest() {
        Failures.await(inFlight.element().written());
        bytesInFlight -= inFlight.remove().bytes();
    }

    @Override
    public void close() {
        if (!finished) {
            abandoned = true;
            inFlight.forEach(
                    group -> group.written().handle((result, failure) -> result).join());
            partitions.forEach(PartitionFiles::discard);
        }
    }
}
