package dev.lakehouse.core.mapping;

import dev.lakehouse.core.column.Vector;
import org.jspecify.annotations.Nullable;

/** Makes a Java value of one chosen type from a row of a vector. It is shared between threads. */
@FunctionalInterface
interface Getter {
    @Nullable
    Object get(Vector vector, int row);
}
