/** Maintenance, as calls of Iceberg's procedures for Spark. */
@NullMarked
package dev.lakehouse.spark.maintenance;

import org.jspecify.annotations.NullMarked;
