package dev.lakehouse.core.commit;

import dev.lakehouse.Commit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** Where the changes to a table go: straight to the metastore, or into a transaction. */
interface Destination {
    void edit(TableVersion table, String action, Consumer<Table> change);

    Commit append(TableVersion table, Write write);

    /** Commits a write that is made from the table's rows, and made again where that resolves a conflict. */
    Commit change(TableVersion table, String action, Function<TableVersion, Write> attempt);

    /** Returns another table, whose changes go where this one's do. */
    TableVersion sibling(TableIdentifier name);

    /** Notes that the caller has seen a part of the table, on which its later writes may depend. */
    void observe(Function<TableMetadata, ?> aspect);

    Table iceberg(TableVersion table);
}
