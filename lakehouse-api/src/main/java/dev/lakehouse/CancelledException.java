package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** The thread was interrupted, or the lakehouse was closed, during a call. Nothing was committed. */
public final class CancelledException extends LakehouseException {
    /** Makes an error with a message. */
    public CancelledException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public CancelledException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
