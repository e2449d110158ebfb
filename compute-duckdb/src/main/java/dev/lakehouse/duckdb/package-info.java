/** SQL in process, and the parsing of CSV and JSON. Core finds both through {@link java.util.ServiceLoader}. */
@NullMarked
package dev.lakehouse.duckdb;

import org.jspecify.annotations.NullMarked;
