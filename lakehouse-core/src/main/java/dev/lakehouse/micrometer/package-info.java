/** Meters for applications that have {@code io.micrometer:micrometer-core}. */
@NullMarked
package dev.lakehouse.micrometer;

import org.jspecify.annotations.NullMarked;
