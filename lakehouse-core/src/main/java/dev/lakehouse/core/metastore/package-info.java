/**
 * The SQL side of a lakehouse: namespaces, and a pointer to each table's current metadata, in the two tables of Iceberg's
 * JDBC catalog, so that other engines can share the database.
 */
@NullMarked
package dev.lakehouse.core.metastore;

import org.jspecify.annotations.NullMarked;
