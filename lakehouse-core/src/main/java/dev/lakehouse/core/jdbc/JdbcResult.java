package dev.lakehouse.core.jdbc;

import dev.lakehouse.InvalidInputException;
import dev.lakehouse.LakehouseException;
import dev.lakehouse.Rows;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.column.Display;
import dev.lakehouse.core.column.SupportedTypes;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.rows.OneTimeRows;
import dev.lakehouse.core.rows.RowsContext;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Walks a {@link ResultSet}, giving one map again and again with the values of the next row. */
public final class JdbcResult implements Iterator<Map<String, @Nullable Object>> {
    private final ResultSet result;
    private final List<JdbcColumn> columns;
    private final Schema schema;
    private final Map<String, @Nullable Object> row = new LinkedHashMap<>();
    private boolean ahead;
    private boolean ended;

    private JdbcResult(ResultSet result) throws SQLException {
        this.result = result;
        this.columns = columns(result.getMetaData());
        this.schema = schema(result.getMetaData());
    }

    /** Returns the rows that are left. The caller closes the result. */
    public static Rows rows(RowsContext context, ResultSet result) {
        try {
            return new OneTimeRows(context, "a ResultSet", batches(context, result));
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    static BatchSource batches(RowsContext context, ResultSet result) throws SQLException {
        JdbcResult rows = new JdbcResult(result);
        Iterable<Map<String, @Nullable Object>> once = () -> rows;
        return context.mappers().toBatches(rows.schema, once);
    }

    private static List<JdbcColumn> columns(ResultSetMetaData result) throws SQLException {
        List<JdbcColumn> columns = new ArrayList<>();
        for (int position = 1; position <= result.getColumnCount(); position++) {
            columns.add(JdbcColumn.of(result, position));
        }
        return columns;
    }

    /** Every column is optional, since drivers call one that an outer join leaves empty "not null". */
    static Schema schema(ResultSetMetaData result) throws SQLException {
        Map<String, NestedField> fields = new LinkedHashMap<>();
        for (JdbcColumn column : columns(result)) {
            String name = result.getColumnLabel(fields.size() + 1);
            if (fields.put(name, NestedField.optional(fields.size() + 1, name, column.type())) != null) {
                throw new InvalidInputException(
                        "The query has two columns named " + Display.brief(name) + ". Rename one with AS.");
            }
        }
        return SupportedTypes.numbered(List.copyOf(fields.values()));
    }

    static LakehouseException failure(SQLException e) {
        return new StorageException("Could not read from the database: " + Failures.describe(e), e);
    }

    @Override
    public boolean hasNext() {
        try {
            if (!ahead && !ended) {
                // SQLite's driver gives the end of the rows for a closed result.
                if (result.isClosed()) {
                    throw new InvalidInputException("The ResultSet was closed before all its rows were read.");
                }
                ahead = result.next();
                ended = !ahead;
            }
            return ahead;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public Map<String, @Nullable Object> next() {
        if (!hasNext()) {
            throw new java.util.NoSuchElementException();
        }
        ahead = false;
        try {
            for (int i = 0; i < columns.size(); i++) {
                row.put(schema.columns().get(i).name(), columns.get(i).getter().get(result, i + 1));
            }
        } catch (SQLException e) {
            throw failure(e);
        }
        return row;
    }
}
