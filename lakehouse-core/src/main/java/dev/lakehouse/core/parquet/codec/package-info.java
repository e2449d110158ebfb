/** Parquet's encodings and compression, in both directions. Nothing here knows about files or schemas. */
@NullMarked
package dev.lakehouse.core.parquet.codec;

import org.jspecify.annotations.NullMarked;
