package dev.lakehouse.core.rows;

import dev.lakehouse.core.flow.BatchSource;
import org.apache.iceberg.Schema;

/** Java objects, seen as rows. */
public final class ObjectRows extends BatchRows {
    private final Schema schema;
    private final Iterable<?> objects;

    public ObjectRows(RowsContext context, Schema schema, Iterable<?> objects) {
        super(context);
        this.schema = schema;
        this.objects = objects;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public BatchSource open() {
        return context.mappers().toBatches(schema, objects);
    }

    @Override
    protected String task() {
        return "convert objects";
    }

    @Override
    public String toString() {
        return "Objects as rows of " + schema.asStruct();
    }
}
