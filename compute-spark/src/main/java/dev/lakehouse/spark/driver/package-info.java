/** Spark's driver: where it listens and, if it is ours, its process. */
@NullMarked
package dev.lakehouse.spark.driver;

import org.jspecify.annotations.NullMarked;
