package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** The root of this library's errors. The message says what happened, why, and what to do. */
public class LakehouseException extends RuntimeException {
    /** Makes an error with a message. */
    public LakehouseException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public LakehouseException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
