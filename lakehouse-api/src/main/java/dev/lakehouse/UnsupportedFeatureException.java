package dev.lakehouse;

import org.jspecify.annotations.Nullable;

/** A table or file uses something that this library cannot handle, and so it is refused rather than misread. */
public final class UnsupportedFeatureException extends LakehouseException {
    /** Makes an error with a message. */
    public UnsupportedFeatureException(String message) {
        super(message);
    }

    /** Makes an error with a message and a cause. */
    public UnsupportedFeatureException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
