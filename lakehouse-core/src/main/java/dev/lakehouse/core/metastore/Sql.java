package dev.lakehouse.core.metastore;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs statements on one connection. Every value is bound, never spliced into the text. */
record Sql(Connection connection) {
    /** Work that needs a connection. */
    interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    /** Returns the number of rows that were changed. */
    int update(String statement, @Nullable String... values) throws SQLException {
        try (PreparedStatement prepared = prepare(statement, values)) {
            return prepared.executeUpdate();
        }
    }

    /** Returns the first column of a query, without its nulls. */
    List<String> column(String query, String... values) throws SQLException {
        return rows(query, values).stream()
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .toList();
    }

    List<List<String>> rows(String query, String... values) throws SQLException {
        try (PreparedStatement prepared = prepare(query, values);
                ResultSet result = prepared.executeQuery()) {
            List<List<String>> rows = new ArrayList<>();
            int width = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= width; column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private PreparedStatement prepare(String statement, @Nullable String[] values) throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(statement);
        for (int i = 0; i < values.length; i++) {
            prepared.setString(i + 1, values[i]);
        }
        return prepared;
    }
}
