package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A name, value, filter or setting that the caller gave is wrong. Nothing was changed. */
public final class InvalidInputException extends LakehouseException {
    /** Makes an error with a message. */
    public InvalidInputException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public InvalidInputException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
