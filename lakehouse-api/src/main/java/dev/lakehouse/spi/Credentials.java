package dev.lakehouse.spi;

import java.time.Instant;
import java.util.Map;

/**
 * Short-lived storage credentials that reach one folder.
 *
 * @param properties under the names that Iceberg's clients know, such as {@code s3.session-token}
 */
public record Credentials(Map<String, String> properties, Instant expiry) {
    /** What credentials let their holder do. */
    public enum Access {
        READ,
        /** Reading, writing and deleting. */
        WRITE
    }

    /** Leaves the secrets out. */
    @Override
    public String toString() {
        return "Credentials until " + expiry;
    }
}
