package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A commit may or may not have happened, and its files were kept. Look at the table before writing again. */
public final class CommitUnknownException extends LakehouseException {
    /** Makes an error with a message. */
    public CommitUnknownException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public CommitUnknownException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
