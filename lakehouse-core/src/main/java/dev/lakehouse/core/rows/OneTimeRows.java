package dev.lakehouse.core.rows;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.core.flow.BatchSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Schema;

/** Rows from a source that cannot go back to its start. */
public final class OneTimeRows extends BatchRows {
    private final String origin;
    private final BatchSource source;
    private final AtomicBoolean opened = new AtomicBoolean();

    /** {@code origin} names the source, as in "a ResultSet". */
    public OneTimeRows(RowsContext context, String origin, BatchSource source) {
        super(context);
        this.origin = origin;
        this.source = source;
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public BatchSource open() {
        if (opened.getAndSet(true)) {
            throw new InvalidInputException("The rows of " + origin
                    + " can be read only once, and have been. To read them again, call cache() first.");
        }
        return source;
    }

    @Override
    protected String task() {
        return "read " + origin;
    }

    @Override
    public String toString() {
        return "Rows of " + origin + ", of " + schema().asStruct();
    }
}
