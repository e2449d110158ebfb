/** Iceberg's transforms: as users spell them, applied to vectors, and applied to filters so that partitions can be skipped. */
@NullMarked
package dev.lakehouse.core.partition;

import org.jspecify.annotations.NullMarked;
