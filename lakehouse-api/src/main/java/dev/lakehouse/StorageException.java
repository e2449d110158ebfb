package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A file or the metastore could not be read or written, or a file is damaged. Nothing was committed. */
public final class StorageException extends LakehouseException {
    /** Makes an error with a message. */
    public StorageException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public StorageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
