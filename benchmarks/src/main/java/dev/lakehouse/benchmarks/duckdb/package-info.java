/** DuckDB as a contestant, on bare Parquet files. */
@NullMarked
package dev.lakehouse.benchmarks.duckdb;

import org.jspecify.annotations.NullMarked;
