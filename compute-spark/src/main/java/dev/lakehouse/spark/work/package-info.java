/** A piece of work on Spark: its session, what the catalog shows it, and what becomes of its commits. */
@NullMarked
package dev.lakehouse.spark.work;

import org.jspecify.annotations.NullMarked;
