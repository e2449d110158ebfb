/**
 * Queries. DuckDB parses one into a tree; the tree is checked, and its tables are bound to snapshots; core plans their
 * files; and DuckDB runs what is printed from the tree.
 */
@NullMarked
package dev.lakehouse.duckdb.query;

import org.jspecify.annotations.NullMarked;
