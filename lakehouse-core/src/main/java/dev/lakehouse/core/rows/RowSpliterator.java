package dev.lakehouse.core.rows;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Cancellation;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.mapping.Mappers;
import java.util.Spliterators;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks the rows of batches, and closes them at the end or on a failure. */
final class RowSpliterator<T> extends Spliterators.AbstractSpliterator<T> {
    private final Cursor<StructVector> batches;
    private final Mappers.RowMapper<T> mapper;
    private @Nullable StructVector batch;
    private int row;
    private long rowsBefore;

    RowSpliterator(Cursor<StructVector> batches, Mappers.RowMapper<T> mapper) {
        super(Long.MAX_VALUE, ORDERED);
        this.batches = batches;
        this.mapper = mapper;
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        StructVector current = batch != null && row < batch.size() ? batch : nextBatch();
        if (current == null) {
            return false;
        }
        action.accept(mapper.map(current, row++, rowsBefore));
        return true;
    }

    private @Nullable StructVector nextBatch() {
        rowsBefore += row;
        row = 0;
        batch = null;
        try {
            Cancellation.check();
            batch = batches.next();
        } finally {
            if (batch == null) {
                batches.close();
            }
        }
        return batch;
    }
}
