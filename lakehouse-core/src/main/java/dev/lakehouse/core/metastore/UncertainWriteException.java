package dev.lakehouse.core.metastore;

import java.sql.SQLException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** The database was told to commit, and did not confirm it. */
public final class UncertainWriteException extends CommitStateUnknownException {
    UncertainWriteException(SQLException cause) {
        super(cause);
    }
}
