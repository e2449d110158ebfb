/** Statements, each translated into calls of the API. Only their queries and expressions ever reach DuckDB. */
@NullMarked
package dev.lakehouse.duckdb.statement;

import org.jspecify.annotations.NullMarked;
