/** Iceberg's Java library as a contestant, with its generic reader and writer. */
@NullMarked
package dev.lakehouse.benchmarks.iceberg;

import org.jspecify.annotations.NullMarked;
