/**
 * The one Parquet reader. A {@link dev.lakehouse.core.parquet.read.FileScan} prunes a file and cuts what is left into
 * independent pieces. Each piece decodes whole pages into vectors and assembles them into batches.
 */
@NullMarked
package dev.lakehouse.core.parquet.read;

import org.jspecify.annotations.NullMarked;
