package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** Other writers changed the table in a way that this write could not follow. Nothing was committed. */
public final class CommitConflictException extends LakehouseException {
    /** Makes an error with a message. */
    public CommitConflictException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public CommitConflictException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
