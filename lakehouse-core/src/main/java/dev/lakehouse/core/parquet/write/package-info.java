/**
 * The one Parquet writer. Each column of a row group is encoded and compressed on its own, so that any thread can do it,
 * and a {@link dev.lakehouse.core.parquet.write.ParquetOutput} lays the results out in a file.
 */
@NullMarked
package dev.lakehouse.core.parquet.write;

import org.jspecify.annotations.NullMarked;
