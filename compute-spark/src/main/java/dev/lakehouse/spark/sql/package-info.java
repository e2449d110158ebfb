/** Queries and changes of rows, as statements for Spark. */
@NullMarked
package dev.lakehouse.spark.sql;

import org.jspecify.annotations.NullMarked;
