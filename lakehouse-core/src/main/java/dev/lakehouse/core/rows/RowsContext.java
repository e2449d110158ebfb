package dev.lakehouse.core.rows;

import dev.lakehouse.ProgressListener;
import dev.lakehouse.Row;
import dev.lakehouse.Rows;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.Events;
import dev.lakehouse.core.mapping.Mappers;
import dev.lakehouse.core.parquet.write.SingleFile;
import java.util.List;
import org.apache.iceberg.Schema;

/** What every {@code Rows} of one lakehouse shares. */
public record RowsContext(Mappers mappers, ProgressListener progress, Events events, SingleFile files) {
    /** Returns the context of rows that this library has made. */
    public static RowsContext of(Rows rows) {
        return BatchRows.of(rows).context;
    }

    /** Views a batch as rows. */
    public List<Row> rows(StructVector batch) {
        return new Header(new Schema(batch.type().asStructType().fields()), mappers).rows(batch);
    }
}
