package dev.lakehouse.arrow;

import dev.lakehouse.CancelledException;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.RowsContext;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** One read of some rows, whose batches the workers copy into Arrow's memory a little ahead of the reader. */
final class RowsReader extends ArrowReader {
    private final Schema schema;
    private final Cursor<ArrowRecordBatch> batches;
    private final Runnable onClose;

    /** The batches that have been made and not taken, which closing has to free. */
    private final Set<ArrowRecordBatch> waiting = ConcurrentHashMap.newKeySet();

    private final LongAdder bytes = new LongAdder();
    private boolean closed;

    /** The rows after a failure must not be taken for the rest of the whole. */
    private @Nullable RuntimeException failure;

    RowsReader(BatchRows rows, BufferAllocator allocator, Runnable onClose) {
        super(allocator);
        BatchSource source = rows.stepwise();
        this.schema = source.schema();
        this.onClose = onClose;
        this.batches = RowsContext.of(rows).mappers().ahead(source.batches(), batch -> {
            ArrowRecordBatch copy = Encoder.encode(batch, allocator);
            waiting.add(copy);
            return copy;
        });
    }

    @Override
    protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
        return new org.apache.arrow.vector.types.pojo.Schema(
                schema.columns().stream().map(ArrowTypes::toArrow).toList());
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        if (closed) {
            throw new CancelledException("The reader is closed.");
        } else if (failure != null) {
            throw failure;
        }
        prepareLoadNextBatch();
        ArrowRecordBatch batch;
        try {
            batch = batches.next();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
        if (batch != null) {
            waiting.remove(batch);
            bytes.add(batch.computeBodyLength());
            loadRecordBatch(batch);
        }
        return batch != null;
    }

    @Override
    public long bytesRead() {
        return bytes.sum();
    }

    @Override
    protected void closeReadSource() {
        if (!closed) {
            closed = true;
            batches.close();
            waiting.forEach(ArrowRecordBatch::close);
            onClose.run();
        }
    }
}
