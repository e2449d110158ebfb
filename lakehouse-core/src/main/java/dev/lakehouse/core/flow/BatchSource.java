package dev.lakehouse.core.flow;

import dev.lakehouse.core.column.StructVector;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are being read: the one form in which they pass from any reader to any writer. No batch is empty.
 *
 * @param totalRows how many rows will come, where that is known
 */
public record BatchSource(Schema schema, OptionalLong totalRows, Cursor<StructVector> batches) {
    /** The rows in a full batch. Pages hold as many by default, so that a batch is a page and nothing is copied. */
    public static final int BATCH_ROWS = 20_000;

    /** Returns the same rows, as another cursor gives them. */
    public BatchSource with(Cursor<StructVector> same) {
        return new BatchSource(schema, totalRows, same);
    }

    /** Keeps the first rows, and stops the work as soon as it has them. */
    public BatchSource limit(long rows) {
        if (rows == Long.MAX_VALUE) {
            return this;
        }
        Cursor<StructVector> first = new Cursor<>() {
            private long left = rows;

            @Override
            public @Nullable StructVector next() {
                StructVector batch = left == 0 ? null : batches.next();
                if (batch == null) {
                    return null;
                }
                int count = (int) Math.min(left, batch.size());
                left -= count;
                if (left == 0) {
                    batches.close();
                }
                return batch.slice(0, count);
            }
        };
        return new BatchSource(
                schema,
                totalRows.stream().map(total -> Math.min(total, rows)).findFirst(),
                first.onClose(batches::close));
    }

    /** Returns the bytes at which a batch of large rows is cut short. */
    public static long batchBytes(Workers workers) {
        return Math.min(8 << 20, ReadAhead.bytesPerSource(workers));
    }
}
