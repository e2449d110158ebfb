package dev.lakehouse.duckdb.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lakehouse.core.column.StructVector;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Cursor;
import dev.lakehouse.core.mapping.Conformer;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.sql.SqlEngine;
import dev.lakehouse.core.sql.syntax.SqlTypes;
import dev.lakehouse.core.sql.syntax.Tokens;
import dev.lakehouse.duckdb.engine.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A query that only picks rows and columns of one table. Core streams it from any store, with no copy and no DuckDB. */
record PlainScan(TableUse table, List<NestedField> columns, long limit) {
    /** {@code tables} are all that the query reads, with filters that say all that its WHERE does. */
    static Optional<PlainScan> of(JsonNode query, List<TableUse> tables) {
        JsonNode from = query.path("from_table");
        if (tables.size() != 1
                || !Tree.is(from, "BASE_TABLE")
                || !Tree.lacks(from, "column_name_alias", "sample")
                || !Tree.lacks(query.path("cte_map"), "map")
                || !Selection.isRowByRow(query)) {
            return Optional.empty();
        }
        TableUse table = tables.get(0);
        List<NestedField> columns = new ArrayList<>();
        for (JsonNode item : query.path("select_list")) {
            List<String> path = Tree.columnPath(item);
            Optional<Source.Origin> column = path.size() == 1 ? table.column(path.get(0)) : Optional.empty();
            if (Tree.isPlainStar(item) && Tree.text(item, "relation_name").isEmpty()) {
                columns.addAll(table.columns().fields());
            } else if (column.isPresent() && Tree.text(item, "alias").isEmpty()) {
                columns.add(column.get().field());
            } else {
                return Optional.empty();
            }
        }
        return limit(query.path("modifiers"))
                .filter(any -> Set.copyOf(columns).size() == columns.size())
                .map(limit -> new PlainScan(table, columns, limit));
    }

    private static Optional<Long> limit(JsonNode modifiers) {
        JsonNode first = modifiers.path(0);
        String rows = Tree.text(first.path("limit").path("literal"), "text");
        if (modifiers.isEmpty()) {
            return Optional.of(Long.MAX_VALUE);
        }
        return modifiers.size() == 1
                        && Tree.text(first, "limit_type").equals("ROW_COUNT")
                        && Tree.lacks(first, "offset")
                        && rows.matches("\\d{1,18}")
                ? Optional.of(Long.valueOf(rows))
                : Optional.empty();
    }

    /** Gives the columns that DuckDB would, or nothing if {@code types} calls for a cast. */
    Optional<BatchSource> open(SqlEngine.Host host, Session session, UnaryOperator<Schema> types) {
        SqlTypes result = SqlTypes.ofResult();
        Schema own = new Schema(columns.stream()
                .map(column -> NestedField.optional(
                        result.nextId(), column.name(), result.read(Tokens.of(SqlTypes.sql(column.type())))))
                .toList());
        Schema wanted = types.apply(own);
        if (IntStream.range(0, columns.size())
                .anyMatch(i -> !own.columns()
                        .get(i)
                        .type()
                        .equals(wanted.columns().get(i).type()))) {
            return Optional.empty();
        }
        BatchSource rows = ((BatchRows) table.scan(host)
                        .select(columns.stream().map(NestedField::name).toArray(String[]::new))
                        .limit(limit))
                .open();
        Cursor<StructVector> batches = new Conformer(rows.schema().asStruct(), own.asStruct(), "")
                .conform(rows.batches())
                .map(batch -> batch.as(wanted.asStruct()));
        return Optional.of(new BatchSource(wanted, rows.totalRows(), session.timed(batches)));
    }
}
