package dev.lakehouse.core.rows;

import dev.lakehouse.Batch;
import dev.lakehouse.Column;
import dev.lakehouse.core.column.StructVector;
import org.apache.iceberg.Schema;

/** A batch as users see it. */
final class VectorBatch implements Batch {
    private final Header header;
    private final StructVector columns;

    VectorBatch(Header header, StructVector columns) {
        this.header = header;
        this.columns = columns;
    }

    @Override
    public Schema schema() {
        return header.schema();
    }

    @Override
    public int rowCount() {
        return columns.size();
    }

    @Override
    public Column column(String name) {
        return column(header.names().require(name));
    }

    @Override
    public Column column(int position) {
        return columns.field(position);
    }

    @Override
    public String toString() {
        return "Batch of " + rowCount() + " rows and " + columns.fieldCount() + " columns";
    }
}
