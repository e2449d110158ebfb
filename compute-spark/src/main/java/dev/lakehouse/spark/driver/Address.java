package dev.lakehouse.spark.driver;

import org.jspecify.annotations.Nullable;

/** Where a Spark Connect server listens, and the token that it asks for. */
public record Address(
        String host, int port, boolean tls, @Nullable String token) {
    /** Leaves out the token. */
    @Override
    public String toString() {
        return "sc://" + host + ":" + port;
    }
}
