package dev.lakehouse.core.rows;

import dev.lakehouse.core.column.Names;
import dev.lakehouse.core.mapping.Mappers;
import org.apache.iceberg.Schema;

/** What all the rows and batches of one result share. */
record Header(Schema schema, Names names, Mappers mappers) {
    Header(Schema schema, Mappers mappers) {
        this(schema, Names.of(schema.asStruct()), mappers);
    }
}
