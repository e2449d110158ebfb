package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A table, namespace, snapshot or file that the caller named does not exist. */
public final class NotFoundException extends LakehouseException {
    /** Makes an error with a message. */
    public NotFoundException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public NotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
