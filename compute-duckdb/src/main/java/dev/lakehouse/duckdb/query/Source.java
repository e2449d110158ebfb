package dev.lakehouse.duckdb.query;

import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Something in a FROM clause, as far as pruning can see into it. */
interface Source {
    /** Gives no column of a table unchanged. */
    Source OPAQUE = name -> Optional.empty();

    /** A field of a table. */
    record Origin(TableUse table, NestedField field) {
        Optional<Origin> below(List<String> path) {
            if (path.isEmpty()) {
                return Optional.of(this);
            }
            return field.type() instanceof StructType struct
                    ? TableUse.field(struct, path.get(0))
                            .flatMap(inner -> new Origin(table, inner).below(path.subList(1, path.size())))
                    : Optional.empty();
        }
    }

    /** Returns where a column comes from, if a filter on it may as well be applied there. The name is folded. */
    Optional<Origin> column(String name);

    /** Notes that columns are used which the statement does not name. */
    default void needAll() {}
}
