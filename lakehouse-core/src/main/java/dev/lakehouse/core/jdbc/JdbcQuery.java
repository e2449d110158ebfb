package dev.lakehouse.core.jdbc;

import dev.lakehouse.Filter;
import dev.lakehouse.core.flow.BatchSource;
import dev.lakehouse.core.rows.BatchRows;
import dev.lakehouse.core.rows.RowsContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import javax.sql.DataSource;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A query of another database. Each terminal call runs it on a connection of its own, in a transaction that is rolled back. */
public final class JdbcQuery extends BatchRows {
    private static final int ROWS_PER_FETCH = 2000;

    private final DataSource database;
    private final Filter.Sql query;

    public JdbcQuery(RowsContext context, DataSource database, Filter.Sql query) {
        super(context);
        this.database = database;
        this.query = query;
    }

    @Override
    public Schema schema() {
        try (Run run = new Run()) {
            return JdbcResult.schema(run.execute(1).getMetaData());
        } catch (SQLException e) {
            throw JdbcResult.failure(e);
        }
    }

    @Override
    public BatchSource open() {
        Run run = new Run();
        try {
            BatchSource source = JdbcResult.batches(context, run.execute(0));
            return source.with(source.batches().onClose(run::close));
        } catch (SQLException | RuntimeException e) {
            // A failure to close must not hide this one.
            try (run) {
                throw e instanceof SQLException failure ? JdbcResult.failure(failure) : (RuntimeException) e;
            }
        }
    }

    @Override
    protected String task() {
        return "read a database";
    }

    @Override
    public String toString() {
        return "Rows of a database query";
    }

    private final class Run implements AutoCloseable {
        private @Nullable Connection connection;
        private @Nullable PreparedStatement statement;
        private boolean ownsTransaction;

        /** PostgreSQL's driver holds the whole result in memory, unless it is in a transaction and has a fetch size. */
        ResultSet execute(int maxRows) throws SQLException {
            connection = database.getConnection();
            ownsTransaction = connection.getAutoCommit();
            connection.setAutoCommit(false);
            statement = connection.prepareStatement(query.condition());
            statement.setFetchSize(ROWS_PER_FETCH);
            statement.setMaxRows(maxRows);
            for (int i = 0; i < query.parameters().size(); i++) {
                Object value = query.parameters().get(i);
                // JDBC has no type for an instant.
                statement.setObject(i + 1, value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value);
            }
            return statement.executeQuery();
        }

        /** A transaction that was under way is the application's, and is left to it. */
        @Override
        public void close() {
            try (Connection open = connection) {
                connection = null;
                if (open != null && statement != null) {
                    statement.close();
                }
                if (open != null && ownsTransaction) {
                    open.rollback();
                    open.setAutoCommit(true);
                }
            } catch (SQLException e) {
                throw JdbcResult.failure(e);
            }
        }
    }
}
