package dev.lakehouse.core.flow;

import dev.lakehouse.CancelledException;
import org.jspecify.annotations.Nullable;

/** Turns an interrupt into a {@link CancelledException}. The thread stays interrupted, for its owner to see. */
public final class Cancellation {
    private Cancellation() {}

    public static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted(null);
        }
    }

    public static CancelledException interrupted(@Nullable Throwable cause) {
        Thread.currentThread().interrupt();
        return new CancelledException(
                "The call was cancelled because its thread was interrupted. Nothing was committed.", cause);
    }
}
