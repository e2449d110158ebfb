package dev.lakehouse.server;

import dev.lakehouse.core.access.Guard;
import org.jspecify.annotations.Nullable;

/**
 * A principal, for the length of one request.
 *
 * @param metadataLocation where the metadata of a table that is being loaded was, when the token was checked
 */
record Caller(Guard guard, @Nullable String metadataLocation) {}
