/** DuckDB itself: a confined instance, its connections, and its results as vectors. */
@NullMarked
package dev.lakehouse.duckdb.engine;

import org.jspecify.annotations.NullMarked;
