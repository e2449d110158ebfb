package dev.lakehouse.core.metastore;

import org.apache.iceberg.exceptions.CommitStateUnknownException;

/** The database was told to commit, and did not confirm it. */
public final class UncertainWriteException extends CommitStateUnknownException {
    UncertainWriteException(Exception cause) {
        super(cause);
    }
}
