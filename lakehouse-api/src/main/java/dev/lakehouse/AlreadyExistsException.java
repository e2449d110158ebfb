package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A table or namespace that was to be created exists already. */
public final class AlreadyExistsException extends LakehouseException {
    /** Makes an error with a message. */
    public AlreadyExistsException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public AlreadyExistsException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
