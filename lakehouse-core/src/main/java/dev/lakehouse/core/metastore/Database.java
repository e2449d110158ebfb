package dev.lakehouse.core.metastore;

import static java.util.Objects.requireNonNull;

import dev.lakehouse.NotFoundException;
import dev.lakehouse.StorageException;
import dev.lakehouse.core.flow.Failures;
import dev.lakehouse.core.storage.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.sqlite.SQLiteConfig;

/** A SQLite file. One connection serves all threads, since SQLite runs one write at a time anyway. */
public final class Database implements AutoCloseable {
    private static final Duration BUSY_TIMEOUT = Duration.ofMinutes(1);

    private final Path file;
    private final boolean readOnly;
    private final Sql sql;

    private Database(Path file, boolean readOnly, Connection connection) {
        this.file = file;
        this.readOnly = readOnly;
        this.sql = new Sql(connection);
    }

    public static Database sqlite(Path file, boolean readOnly) {
        if (readOnly && !Files.exists(file)) {
            throw new NotFoundException(
                    "There is no metastore at " + file + ", and a read-only lakehouse cannot create one.");
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(readOnly);
        config.setBusyTimeout((int) BUSY_TIMEOUT.toMillis());
        // A commit is the deletion of the journal, and only this level forces that to disk too.
        config.setPragma(SQLiteConfig.Pragma.SYNCHRONOUS, "EXTRA");
        try {
            Folders.create(requireNonNull(file.getParent()));
            return new Database(file, readOnly, config.createConnection("jdbc:sqlite:" + file.toUri()));
        } catch (IOException | SQLException e) {
            throw new StorageException("Could not open the metastore at " + file + ": " + e, e);
        }
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    synchronized <T> T read(Sql.Work<T> work) {
        try {
            return work.run(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /**
     * Runs work in one transaction, beside which no other write runs.
     *
     * @throws UncertainWriteException if the transaction may have committed
     */
    synchronized <T> T write(Sql.Work<T> work) {
        if (readOnly) {
            throw Failures.readOnly();
        }
        read(session -> session.update("BEGIN IMMEDIATE"));
        boolean committed = false;
        try {
            T result = read(work);
            sql.update("COMMIT");
            committed = true;
            return result;
        } catch (SQLException e) {
            throw new UncertainWriteException(e);
        } finally {
            if (!committed) {
                rollBack();
            }
        }
    }

    private void rollBack() {
        try {
            sql.update("ROLLBACK");
        } catch (SQLException alreadyRolledBack) {
            // SQLite ends the transaction by itself after some errors. The first error is the one to report.
        }
    }

    private StorageException failure(SQLException e) {
        return new StorageException("The metastore at " + file + " failed: " + e.getMessage(), e);
    }

    @Override
    public synchronized void close() {
        try {
            sql.connection().close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }
}
