package dev.lakehouse.duckdb.query;

import dev.lakehouse.core.sql.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** One place where a query reads a view. It has the columns that the view was created with, whatever a star now means. */
final class ViewUse implements Source {
    private final Schema schema;
    private final Source query;
    private final Set<String> names;
    private boolean needsAll;

    ViewUse(Schema schema, Source query, Set<String> names) {
        this.schema = schema;
        this.query = query;
        this.names = names;
    }

    @Override
    public Optional<Origin> column(String name) {
        return TableUse.field(schema.asStruct(), name).flatMap(column -> query.column(name));
    }

    @Override
    public void needAll() {
        needsAll = true;
        query.needAll();
    }

    String select(String printed) {
        List<String> columns = schema.columns().stream()
                .map(NestedField::name)
                .filter(name -> needsAll || names.contains(Tree.fold(name)))
                .map(SqlText::name)
                .toList();
        return "SELECT " + Relations.list(columns) + " FROM (" + printed + ")";
    }
}
