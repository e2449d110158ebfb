package dev.lakehouse.core.metastore;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Lends connections to one database. */
interface Connections extends AutoCloseable {
    Connection borrow() throws SQLException;

    void giveBack(Connection connection) throws SQLException;

    @Override
    void close() throws SQLException;

    /** A pool, which is closed with the lakehouse only if the lakehouse made it. */
    record Pooled(DataSource pool, Runnable onClose) implements Connections {
        @Override
        public Connection borrow() throws SQLException {
            return pool.getConnection();
        }

        @Override
        public void giveBack(Connection connection) throws SQLException {
            connection.close();
        }

        @Override
        public void close() {
            onClose.run();
        }
    }
}
