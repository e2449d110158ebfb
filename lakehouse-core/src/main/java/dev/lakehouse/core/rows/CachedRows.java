package dev.lakehouse.core.rows;

import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import java.util.List;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;

/** Rows that are held in memory. They outlive their lakehouse. */
final class CachedRows extends BatchRows {
    private final Schema schema;
    private final List<StructVector> batches;

    CachedRows(RowsContext context, Schema schema, List<StructVector> batches) {
        super(context);
        this.schema = schema;
        this.batches = batches;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long count() {
        return batches.stream().mapToLong(StructVector::size).sum();
    }

    @Override
    public BatchSource open() {
        return new BatchSource(schema, OptionalLong.of(count()), Cursor.over(batches));
    }

    @Override
    protected String task() {
        return "read cached rows";
    }

    @Override
    public String toString() {
        return count() + " cached rows of " + schema.asStruct();
    }
}
