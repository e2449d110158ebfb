package dev.lakehouse.core.pipeline;

import dev.lakehouse.Rows;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.column.Vector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.RowsContext;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;

/** The rows of a change feed that has only inserts, without the feed's own columns. */
final class Inserted extends BatchRows {
    private final BatchRows feed;
    private final Schema table;

    Inserted(RowsContext context, Rows feed, Schema table) {
        super(context);
        this.feed = BatchRows.of(feed);
        this.table = table;
    }

    @Override
    public Schema schema() {
        return table;
    }

    @Override
    public BatchSource open() {
        return new BatchSource(
                table,
                OptionalLong.empty(),
                feed.open()
                        .batches()
                        .map(batch -> new StructVector(
                                table.asStruct(),
                                batch.size(),
                                null,
                                batch.find(table.columns()).toArray(Vector[]::new))));
    }

    @Override
    protected String task() {
        return "read new rows";
    }
}
